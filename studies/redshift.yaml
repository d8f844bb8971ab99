# redshift: how far away is a galaxy, by its brightness in five bands?
# Data: SDSS DR9 and Galaxy Zoo DR1 (Lintott et al. 2008, 2011), labelled by its volunteers;
# compiled by K. Chai and R. Lange, CC BY 4.0.

seed: 11
ingest:
  source: https://raw.githubusercontent.com/CurtinIDS/cic-ml-workshop/bc9e0dbb8340cc04867ff0769ac1b406e7d434c1/data/galaxies.csv
  sha256: 91001f1a0f38295e1a896f6cf3db3a3dff49f1d9dd72ea5104348cc4cb49b762
clean:
  steps:
    - {step: drop_missing}
    - {step: keep, where: uncertain = 0, why: These are the rows of the galaxies study.}
    - {step: keep, where: p_el_debiased >= 0.5 or p_cs_debiased >= 0.5, why: A majority agrees.}
    - {step: missing_codes, codes: [-9999, 0], columns: [mag_u, mag_g, mag_r, mag_i, mag_z]}
    - {step: missing_codes, codes: [-9999], columns: [stellar_mass, deVRad_r, deVAB_r, expRad_r, expAB_r]}
    - step: keep
      where: >-
        redshift > 0 and stellar_mass > 0 and deVRad_r > 0 and deVAB_r > 0 and expRad_r > 0
        and expAB_r > 0 and mag_u + mag_g + mag_r + mag_i + mag_z > 0
      why: Every measurement is there.
    - {step: derive, name: u_g, expression: mag_u - mag_g}
    - {step: derive, name: g_r, expression: mag_g - mag_r}
    - {step: derive, name: r_i, expression: mag_r - mag_i}
    - {step: derive, name: i_z, expression: mag_i - mag_z}
target:
  column: redshift
features:
  use: [mag_u, mag_g, mag_r, mag_i, mag_z]
split:
  method: plain
tune:
  models:
    linear:
      estimator: sklearn.linear_model.LinearRegression
    forest:
      estimator: sklearn.ensemble.RandomForestRegressor
    mlp_raw:
      estimator: sklearn.neural_network.MLPRegressor
      scale: none
    mlp_minmax:
      estimator: sklearn.neural_network.MLPRegressor
      scale: minmax
    svr:
      estimator: sklearn.svm.SVR
      params: {epsilon: 0.01}
      grid: {C: [0.1, 1, 10], gamma: [0.01, 0.03, 0.1, 0.3]}
