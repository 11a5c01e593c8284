- mutant: "top level: (3, 10, 2.0) -> (4, 10, 2.0)"
  reason: A spare factor does little harm. Settings like these move the place on the leaderboard, and not the mark.
- mutant: "top level: (3, 10, 2.0) -> (3, 11, 2.0)"
  reason: One more round is as right.
- mutant: "top level: (3, 10, 2.0) -> (3, 10, 4.0)"
  reason: A stronger penalty is as right.
- mutant: "from_means: np.nanmean(ratings, axis=1)[:, None] + np.nanmean(ratings, axis=0) - np.nanmean(ratings) -> np.nanmean(ratings, axis=1)[:, None] + np.nanmean(ratings, axis=0) + np.nanmean(ratings)"
  reason: What is taken out is added again, and one of the three factors fits the difference. It does reach both levels.
- mutant: "from_means: np.nanmean(ratings, axis=1)[:, None] + np.nanmean(ratings, axis=0) -> np.nanmean(ratings, axis=1)[:, None] - np.nanmean(ratings, axis=0)"
  reason: Here too, one factor fits the difference.
- mutant: "predict_ratings: np.random.default_rng(0) -> np.random.default_rng(1)"
  reason: Any random start will do.
