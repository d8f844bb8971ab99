# churn: which telephone customers will leave? 7,043 customers.
# Data: IBM's sample about a fictional company, from a repository under Apache-2.0.

seed: 0
ingest:
  source: https://raw.githubusercontent.com/IBM/telco-customer-churn-on-icp4d/d5371f5d83a446ad5673cbcca3b814b926491f8a/data/Telco-Customer-Churn.csv
  sha256: 16320c9c1ec72448db59aa0a26a0b95401046bef5d02fd3aeb906448e3055e91
  categories: [SeniorCitizen]
clean:
  steps:
    - {step: drop_missing, columns: [TotalCharges], why: These have not been billed yet.}
    - {step: recode, rules: [{old: [No internet service, No phone service], new: "No"}]}
    - {step: bin, column: tenure, name: years, edges: [12, 24, 36, 48, 60], labels: [1st, 2nd, 3rd, 4th, 5th, 6th]}
    - {step: bin, column: MonthlyCharges, name: band, edges: [30, 60, 90]}
target:
  column: Churn
features:
  exclude: [customerID]
  scale: standard
tune:
  models:
    logistic:
      estimator: tabstudy.textbook.logistic.LogisticNewton
      params: {C: null}
    stepwise:
      estimator: tabstudy.textbook.logistic.LogisticNewton
      params: {C: null}
      steps:
        - {estimator: tabstudy.learners.stepwise.StepwiseAIC}
    boosting:
      estimator: tabstudy.learners.boosting.BoostingClassifier
      params: {num_leaves: 4, learning_rate: 0.05}
evaluate:
  threshold: roc
diagnose:
  models: [logistic]
