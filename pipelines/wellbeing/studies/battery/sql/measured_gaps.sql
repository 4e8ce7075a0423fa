FROM gaps WHERE verdict <> 'insufficient';
