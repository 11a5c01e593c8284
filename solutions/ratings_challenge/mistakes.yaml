- id: nan_spreads
  message: Your predictions hold NaN. Either a gap was left unfilled, or one got into a sum, which makes all of it NaN. Use `np.nanmean`, and find the gaps with `np.isnan`, since `== np.nan` is never true.
  edits:
    - {replace: "~np.isnan(ratings)", with: "ratings != np.nan"}
- id: gaps_as_zeros
  message: Your predictions are too low throughout, as they are when a gap is taken for a rating of 0. Take means over the known ratings only, and fill or fit only after subtracting them.
  edits:
    - {replace: "    known, means =", with: "    ratings = np.nan_to_num(ratings)\n    known, means ="}
    - replace: "    rest = "
      with: "    U, s, Vt = np.linalg.svd(np.nan_to_num(ratings))\n    return U[:, :3] * s[:3] @ Vt[:3]\n    rest = "
- id: gaps_left_at_zero
  message: You predict 0 for every missing rating. If you fill the gaps with 0 and then keep every layer, they come back as they were. Keep only a few, and return that fit in the gaps.
  edits:
    - {replace: "    rest = ", with: "    return np.nan_to_num(ratings)\n    rest = "}
- id: means_not_added_back
  message: Your predictions lie around 0. You subtracted the means, so add them again at the end.
  edits:
    - {replace: "return means + users", with: "return users"}
- id: mean_counted_twice
  message: Your predictions are about twice as high as the ratings. A user's mean and a product's mean each hold the overall mean, so subtract it once. And add the means only to a fit from which they were taken out.
  edits:
    - {replace: "ratings - means, 0)", with: "ratings, 0)"}
- id: one_number
  message: You predict the same number everywhere. Give `np.nanmean` an `axis`, to get a mean for each user and one for each product.
  edits:
    - {replace: "    rest = ", with: "    return np.full(ratings.shape, np.nanmean(ratings))\n    rest = "}
- id: no_factors
  message: Your predictions are a user's number plus a product's, which reaches only the first level. Fit a few factors to what the means leave. If you do, start them at random, since factors that start at zero stay there.
  edits:
    - {replace: "np.random.default_rng(0).normal(size=", with: "np.zeros(shape="}
- id: transposed
  message: You return products × users. The predictions must have the shape of `ratings`, with a row for each user.
  edits:
    - {replace: "return means + users @ products.T", with: "return means.T + products @ users.T"}
- id: fills_argument
  message: You fill the gaps of `ratings` itself, so the caller can no longer tell which ratings are real. Work on a copy.
  edits:
    - {replace: "    rest = ", with: "    ratings[~known] = means[~known]\n    rest = "}
