"""The AI Wellbeing Leaderboard: its conversations, wording and figures."""
