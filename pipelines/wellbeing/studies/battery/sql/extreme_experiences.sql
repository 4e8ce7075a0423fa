{{extremes}};
