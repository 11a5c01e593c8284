- id: divides_by_n
  message: Your kernel is divided by n. Sample covariance divides by n − 1.
  edits:
    - {replace: "/ (len(images) - 1)", with: "/ len(images)"}
- id: no_divisor
  message: Your kernel is a sum over the images. Divide it by n − 1.
  edits:
    - {replace: " / (len(images) - 1)", with: ""}
- id: not_centred
  message: Your kernel multiplies the pixels themselves. Subtract the mean image from every image first.
  edits:
    - {replace: "images - images.mean(axis=0)", with: "images * 1.0"}
    - {replace: "images - images.mean(axis=0)", with: "images"}
- id: subtracts_brightness
  message: You subtract an average brightness, which is one number. The mean image has its own value at each pixel, `images.mean(axis=0)`.
  edits:
    - {replace: "images.mean(axis=0)", with: "images.mean()"}
    - {replace: "images.mean(axis=0)", with: "images.mean(axis=(1, 2), keepdims=True)"}
- id: standardises_unasked
  message: You divide each pixel by its standard deviation, which gives correlations, and NaN for a pixel that never changes. Only centre them.
  edits:
    - {replace: "images - images.mean(axis=0)", with: "(images - images.mean(axis=0)) / images.std(axis=0)"}
    - {replace: "images - images.mean(axis=0)", with: "(images - images.mean(axis=0)) / images.std(axis=0, ddof=1)"}
- id: bytes_overflow
  message: You multiply 8-bit pixels, and the products wrap round at 256. Convert the images to floats first.
  edits:
    - replace: "np.tensordot(centred, centred, axes=(0, 0))"
      with: "(np.tensordot(images, images, axes=(0, 0)) - len(images) * np.multiply.outer(*[images.mean(axis=0)] * 2))"
- id: mutates_input
  message: You change an argument in place, as `-=` and `+=` do, even through `reshape` or `np.asarray`. That alters the caller's array. Write `a = a - b`, or work on a copy.
  edits:
    - {replace: "centred = images - images.mean(axis=0)", with: "images -= images.mean(axis=0); centred = images"}
    - {replace: 'return np.einsum("ijk,pjk->ip", images - mean,', with: 'images -= mean; return np.einsum("ijk,pjk->ip", images,'}
    - {replace: "centred = images - images.mean(axis=0)", with: "centred = np.asarray(images, float); centred -= images.mean(axis=0)"}
    - {replace: 'return np.einsum("ijk,pjk->ip", images - mean,', with: 'images = np.asarray(images, float); images -= mean; return np.einsum("ijk,pjk->ip", images,'}
    - replace: 'return mean + np.einsum("ip,pjk->ijk", coefficients, basis)'
      with: 'return [np.add(mean, change, out=mean) for change in np.einsum("ip,pjk->ijk", coefficients, basis)]'
- id: ascending_order
  message: Your eigenvalues are in ascending order, as `eigh` and `argsort` list them. Reverse the order before you keep the first `count`.
  edits:
    - {replace: "[::-1][:count]", with: "[:count]"}
    - {replace: "[::-1][:count]", with: "[-count:]"}
- id: unsorted
  message: You take the eigenpairs in the order that `eig` gives them, which is no particular order. Sort the values, and the vectors with them.
  edits:
    - - {replace: "np.linalg.eigh(", with: "np.linalg.eig("}
      - {replace: "np.argsort(values)[::-1][:count]", with: "np.arange(count)"}
- id: sorts_only_values
  message: You sort the eigenvalues but not the eigenvectors, so they no longer belong together. Apply one order to both.
  edits:
    - {replace: "vectors[:, leading].T", with: "vectors[:, :count].T"}
- id: rows_for_columns
  message: Your eigenimages are rows of the solver's matrix. Its eigenvectors are the columns, `vectors[:, i]`.
  edits:
    - &sorted_rows {replace: "vectors[:, leading].T", with: "vectors[leading]"}
    - [*sorted_rows, {replace: "np.linalg.eigh(", with: "np.linalg.eig("}]
    - {replace: "vectors[:, leading].T", with: "vectors[:, ::-1][:count]"}
    - - {replace: "vectors[:, leading].T", with: "vectors[leading].real"}
      - {replace: "np.linalg.eigh(", with: "np.linalg.eig("}
    - {replace: "vectors[:, leading].T", with: "np.linalg.svd(K.reshape(h * w, h * w))[0][:count]"}
- id: reshapes_columns
  message: You reshape the eigenvectors while they are still columns, which deals their pixels out over all the images. Transpose first.
  edits:
    - {replace: "rows.reshape(len(rows), h, w)", with: "rows.T.reshape(len(rows), h, w)"}
    # Each solver has its own signs, and this slip mixes them.
    - - {replace: "rows.reshape(len(rows), h, w)", with: "rows.T.real.reshape(len(rows), h, w)"}
      - {replace: "np.linalg.eigh(", with: "np.linalg.eig("}
    - {replace: "rows.reshape(len(rows), h, w)", with: "np.linalg.svd(K.reshape(h * w, h * w))[0][:, :count].reshape(count, h, w)"}
- id: off_by_one
  message: You return one eigenimage too few. The slice `[:count]` already stops before position `count`.
  edits:
    - {replace: "[:count]", with: "[: count - 1]"}
- id: projects_uncentred
  message: "`forward` projects the images themselves. Subtract the mean image first."
  edits:
    - {replace: "images - mean, basis", with: "images, basis"}
- id: ignores_given_mean
  message: "`forward` centres the images on their own mean. Use the `mean` that is passed in, which was learnt with the basis."
  edits:
    - {replace: "images - mean, basis", with: "images - images.mean(axis=0), basis"}
- id: mean_not_restored
  message: "`inverse` returns the deviations from the mean image. Add the mean back."
  edits:
    - {replace: "return mean + np.einsum", with: "return np.einsum"}
- id: learns_from_noise
  message: "`denoise` takes its mean or its eigenimages from the noisy images. Learn both from `examples`."
  edits:
    - {replace: "examples.mean(axis=0)", with: "noisy.mean(axis=0)"}
    - {replace: "covariance_kernel(examples)", with: "covariance_kernel(noisy)"}
    - - {replace: "examples.mean(axis=0)", with: "noisy.mean(axis=0)"}
      - {replace: "covariance_kernel(examples)", with: "covariance_kernel(noisy)"}
- id: casts_to_bytes
  message: "`denoise` converts its result to 8-bit integers, which cuts off the fractions and wraps round outside 0 to 255. Return floats."
  edits:
    - {replace: "basis, mean), basis, mean)", with: "basis, mean), basis, mean).astype(noisy.dtype)"}
    - {replace: "basis, mean), basis, mean)", with: "basis, mean), basis, mean).astype(np.uint8)"}
