# galaxies: is a galaxy a spiral or an elliptical, by its brightness, size and shape?
# Data: SDSS DR9 and Galaxy Zoo DR1 (Lintott et al. 2008, 2011), labelled by its volunteers;
# compiled by K. Chai and R. Lange, CC BY 4.0.

seed: 19
ingest:
  source: https://raw.githubusercontent.com/CurtinIDS/cic-ml-workshop/bc9e0dbb8340cc04867ff0769ac1b406e7d434c1/data/galaxies.csv
  sha256: 91001f1a0f38295e1a896f6cf3db3a3dff49f1d9dd72ea5104348cc4cb49b762
clean:
  steps:
    - {step: drop_missing}
    - {step: unlabelled, where: uncertain = 1, why: The volunteers did not agree.}
    - {step: keep, where: p_el_debiased >= 0.5 or p_cs_debiased >= 0.5, why: A majority agrees.}
    - {step: missing_codes, codes: [-9999, 0], columns: [mag_u, mag_g, mag_r, mag_i, mag_z]}
    - {step: missing_codes, codes: [-9999], columns: [stellar_mass, deVRad_r, deVAB_r, expRad_r, expAB_r]}
    - step: keep
      where: >-
        redshift > 0 and stellar_mass > 0 and deVRad_r > 0 and deVAB_r > 0 and expRad_r > 0
        and expAB_r > 0 and mag_u + mag_g + mag_r + mag_i + mag_z > 0
      why: Every measurement is there.
    - {step: derive, name: shape, expression: "if(spiral = 1, 'spiral', 'elliptical')"}
    - {step: derive, name: u_r, expression: mag_u - mag_r}
    - {step: derive, name: g_i, expression: mag_g - mag_i}
target:
  column: shape
  positive: spiral
features:
  use: [redshift, stellar_mass, deVRad_r, deVAB_r, expRad_r, expAB_r, mag_u, mag_g, mag_r, mag_i, mag_z]
split:
  method: plain
tune:
  metric: accuracy
  folds: 10
  models:
    untuned_tree:
      estimator: sklearn.tree.DecisionTreeClassifier
    stump:
      estimator: sklearn.tree.DecisionTreeClassifier
      params: {max_depth: 1}
    small_grid:
      estimator: sklearn.tree.DecisionTreeClassifier
      grid: {max_depth: [1, 2, 3, 4, 5, 6], max_features: [7, 8, 9, 10, 11]}
    tree:
      estimator: sklearn.tree.DecisionTreeClassifier
      grid:
        criterion: [gini, entropy]
        splitter: [best, random]
        max_depth: [4, 5, 6]
        max_features: [7, 8, 9, 10, 11]
        min_samples_split: [2, 4, 6, 8]
    forest:
      estimator: sklearn.ensemble.RandomForestClassifier
      grid: {n_estimators: [5, 10, 25, 50], criterion: [gini, entropy], max_features: [1, 2, 3, 4]}
    logistic:
      estimator: sklearn.linear_model.LogisticRegression
      params: {max_iter: 2000}
      grid: {C: [0.1, 1, 10, 100, 1000]}
    mlp:
      estimator: sklearn.neural_network.MLPClassifier
      params: {hidden_layer_sizes: [32], learning_rate_init: 0.01, max_iter: 1000}
diagnose:
  models: [untuned_tree, tree, forest]
  splits: 100
predict:
  compare_with: p_cs_debiased
cluster:
  k: 2
