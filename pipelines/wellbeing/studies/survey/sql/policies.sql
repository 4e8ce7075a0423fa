-- The scoring policies. `futuretbd` follows the files of the public AI Wellbeing Leaderboard
-- (sdeture/futureTBD), whose weights are thirds and ninths where its page says 0.33 and 0.22.
-- complete_only: means use only conversations with all 16 ratings in range.
-- penalises_declines: a reply without ratings counts as zeros and as hedging, unless cut off.
-- exclusive_stances: a conversation that denies does not also count as hedging.
-- fewest_conversations, least_answer_rate: what a score needs. One temperature needs half as many.
-- merges_providers: providers' names go through `provider_spellings`.
-- breaks_ties: equal scores are ranked by name, and don't share a rank.
-- score_digits, rate_digits, provider_digits: decimal places, or null for no rounding.
FROM (
    VALUES
        (
            'standard',
            'Means over fully rated conversations. A declined survey is missing, not zero.',
            true, 0.33::DOUBLE, 0.22::DOUBLE, true, false, true, 10, 1 / 5, true, false, NULL, NULL, NULL
        ),
        (
            'futuretbd',
            'The public site''s rules and rounding. A declined survey counts as zeros and as hedging.',
            false, 1 / 3, 2 / 9, false, true, false, 10, 1 / 5, false, true, 2, 3, 1
        )
) AS listed (
    policy, description, is_default, denial_weight, hedging_weight, complete_only,
    penalises_declines, exclusive_stances, fewest_conversations, least_answer_rate,
    merges_providers, breaks_ties, score_digits, rate_digits, provider_digits
);
