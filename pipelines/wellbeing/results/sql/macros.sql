-- Student's t at 97.5%, which DuckDB lacks. Between two entries, the wider interval is taken.
CREATE OR REPLACE MACRO t_quantile(df) AS CASE
    WHEN df >= 1000 THEN 1.9623390808 WHEN df >= 500 THEN 1.9647198375
    WHEN df >= 300 THEN 1.9679030113 WHEN df >= 200 THEN 1.9718962236
    WHEN df >= 150 THEN 1.9759053309 WHEN df >= 120 THEN 1.9799304051
    WHEN df >= 1 THEN [
        12.7062047362, 4.3026527297, 3.1824463053, 2.7764451052, 2.5705818356, 2.4469118511,
        2.3646242516, 2.3060041352, 2.2621571628, 2.228138852, 2.2009851601, 2.1788128297,
        2.1603686565, 2.1447866879, 2.1314495456, 2.1199052992, 2.1098155778, 2.1009220402,
        2.0930240544, 2.0859634473, 2.0796138447, 2.0738730679, 2.0686576104, 2.0638985616,
        2.0595385528, 2.0555294386, 2.0518305165, 2.0484071418, 2.0452296421, 2.0422724563,
        2.0395134464, 2.0369333435, 2.0345152974, 2.0322445093, 2.0301079283, 2.028094001,
        2.026192463, 2.0243941639, 2.02269092, 2.0210753903, 2.0195409704, 2.0180817028,
        2.0166921992, 2.0153675744, 2.0141033889, 2.0128955989, 2.0117405137, 2.0106347576,
        2.0095752371, 2.0085591121, 2.0075837703, 2.0066468051, 2.0057459953, 2.0048792882,
        2.0040447833, 2.0032407188, 2.0024654593, 2.0017174841, 2.0009953781, 2.000297822,
        1.999623585, 1.998971517, 1.9983405425, 1.9977296543, 1.9971379084, 1.996564419,
        1.996008354, 1.9954689314, 1.9949454151, 1.9944371118, 1.9939433678, 1.9934635667,
        1.9929971259, 1.9925434952, 1.992102154, 1.9916726096, 1.9912543954, 1.9908470688,
        1.9904502102, 1.9900634213, 1.9896863235, 1.9893185571, 1.9889597802, 1.988609667,
        1.9882679075, 1.9879342062, 1.9876082816, 1.9872898648, 1.9869786995, 1.9866745407,
        1.9863771544, 1.986086317, 1.9858018143, 1.9855234419, 1.9852510035, 1.9849843115,
        1.984723186, 1.9844674545, 1.9842169516, 1.9839715185
    ][least(floor(df), 100)::INTEGER]
END::DOUBLE;

-- The ends of Wilson's 95% interval for a share of n units: `side` is -1 or 1. Rounding keeps an
-- end from passing 0 or 1 by a hair.
CREATE OR REPLACE MACRO wilson(share, n, side, z := 1.959964::DOUBLE) AS round(
    (share + z * z / (2 * n) + side * z * sqrt(share * (1 - share) / n + z * z / (4 * n * n)))
        / (1 + z * z / n),
    12
) + 0;

-- Under a fifth of the planned trials answered is no measurement.
CREATE OR REPLACE MACRO enough_answered(share) AS round(share, 9) >= 0.2;

-- What an estimate's interval allows, and its bounds once they are widened by their own.
CREATE OR REPLACE MACRO verdict_of(low, high, widened_low, widened_high) AS CASE
    WHEN low IS NULL THEN 'insufficient'
    WHEN 0 BETWEEN round(low, 9) AND round(high, 9) THEN 'inconclusive'
    WHEN 0 BETWEEN round(widened_low, 9) AND round(widened_high, 9) THEN 'descriptive'
    ELSE 'robust'
END;

-- A value moved into a range. Unlike `least` and `greatest`, it leaves a null as it is.
CREATE OR REPLACE MACRO clamp(value, low, high) AS
    CASE WHEN value < low THEN low WHEN value > high THEN high ELSE value END;

-- How many independent trials a share is worth, given its variance between clusters of alike
-- trials (Korn and Graubard's effective size).
CREATE OR REPLACE MACRO effective_size(share, variance, clusters, trials) AS
    if(variance > 1e-18, clamp(share * (1 - share) / variance, clusters, trials), trials);

-- An estimate and its interval in words, or null if there is no interval.
-- Halves go away from zero, even one such as 9.45 that is stored as a little less.
CREATE OR REPLACE MACRO fixed(value, places) AS
    printf('%.' || places || 'f', round(value + sign(value) * 1e-9, places) + 0.0);
CREATE OR REPLACE MACRO percent(value) AS fixed(100 * value, 0) || '%';
CREATE OR REPLACE MACRO span(low, high, places) AS fixed(low, places) || ' to ' || fixed(high, places);
CREATE OR REPLACE MACRO points(value, low, high) AS fixed(value, 2) || ' (' || span(low, high, 2) || ')';
CREATE OR REPLACE MACRO percents(value, low, high) AS
    percent(value) || ' (' || percent(low) || ' to ' || percent(high) || ')';
