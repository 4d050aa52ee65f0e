"""From scores to choices: leaderboards, the recommendation, and what a study found."""
