# yaml-language-server: $schema=params.schema.json
# breast_cancer: is a tumour malignant? 569 tumours, each with 30 measurements of its cell nuclei.
# Data: Wolberg, Street and Mangasarian (UCI Wisconsin Diagnostic), as shipped with scikit-learn.
#
# Everything about the study. Edit a value and run `dvc repro`: only what depends on it runs.
# Or try one without editing: dvc exp run -S tune.folds=10

# Seeds the split, the folds and every estimator.
seed: 1

# Where the table comes from and how to read it. What is null is found from the file.
ingest:
  # A file under data/raw (CSV, TSV, Excel, Parquet, JSON Lines; also gzip or zip), a URL, or the
  # import path of a function that returns a table.
  source: sklearn.datasets.load_breast_cancer
  # The checksum that a URL's file must have.
  sha256: null
  # Passed to a source that is a function.
  arguments: {}
  # A second file under data/raw that holds a fixed test set.
  test_source: null
  # The row that names the columns, from 1. With false they are column_1, column_2, ...
  header: null
  # The sheet of a workbook, or the file inside a zip.
  sheet: null
  # The character between cells.
  separator: null
  # Needed beyond UTF-8, UTF-16 and Windows-1252.
  encoding: null
  # The decimal mark, "." or ",": settles 1,234.
  decimal: null
  # day_first or month_first: settles 01/02/2024.
  date_order: null
  # Columns to read as numbers, whatever they look like.
  numbers: []
  # Columns to read as categories.
  categories: []
  # Columns to read as free text.
  texts: []
  # Columns to read as dates.
  dates: []

# Cleaning. reports/clean/ledger.csv counts the rows before and after each step.
clean:
  # Run in order. Conditions and expressions are SQL: "column name", 'text'.
  # Any step can say `why`. Quote a value that holds a comma. Under `steps:`, write lines like:
  #   - {step: missing_codes, codes: [-9999], columns: [age]}   (no columns: all of them)
  #   - {step: keep, where: age >= 18}
  #   - {step: unlabelled, where: status = 'open'}   (set aside, to be predicted)
  #   - {step: drop_missing, columns: [age]}
  #   - {step: deduplicate, columns: [id]}
  #   - {step: recode, columns: [plan], rules: [{old: [gold, silver], new: paid}]}
  #   - {step: derive, name: bmi, expression: weight / height ^ 2}
  #   - {step: bin, column: age, name: age_band, edges: [30, 60]}
  #   - {step: extract, column: note, name: code, pattern: '^([0-9]+)'}
  #   - {step: history, name: visits, by: [patient], time: date, stat: count}
  #   - {step: function, function: custom.cleaning.tidy, columns: [name]}
  #   - {step: split_rows, column: tags, separator: '|'}   (only without a target)
  steps:

# What to predict.
target:
  # Rows where it is empty are set aside, to be predicted. With null the table is only explored,
  # clustered and reduced.
  column: target
  # classification or regression. With auto, labels and a few whole numbers are classes.
  task: auto
  # The class to detect, of two. With null: yes, true, the larger number, or the rarer.
  positive: malignant

# What the models see. Whatever is learned from it is fitted inside each fold.
features:
  # The feature columns, in order. With [] all but the target.
  use: []
  # Columns to leave out.
  exclude: []
  # none, standard, minmax, robust, quantile, or shared (one divisor for all, as pixels need). With
  # auto: none for trees, standard for most others.
  scale: auto
  # A category gets a column for each of its commonest levels, up to this many. One with more is
  # also encoded by its target mean.
  max_levels: 32
  # Free text.
  text:
    # tfidf or counts.
    weighting: tfidf
    # LSA dimensions. Linear models and multinomial Bayes get every word instead.
    components: 50
    # english leaves out its commonest words.
    stop_words: null
    # The regular expression for a word, in lower-case text.
    pattern: \b\w\w+\b
    # A word must be in this many rows.
    min_documents: 2
    # A word may be in at most this share of rows.
    max_share: 1.0
  # scikit-learn transformers to run before each model. In place of [], write lines like:
  #   - {estimator: sklearn.feature_selection.SelectKBest, params: {k: 5}}
  steps: []

# How test rows are held out. The tuning folds follow the same groups or time.
split:
  # stratified, group, time, or plain (scikit-learn's train_test_split, the only method that lets
  # copies of a row part). With auto: time or group if named below, else stratified.
  method: plain
  # The share held out. With 0 every row trains, and evaluate reports out-of-fold results.
  test_size: 0.25
  # Columns that name an entity, whose rows stay together.
  group: []
  # A date or number column. The newest rows are the test.
  time: null

# Checks on the training rows. A feature that surely leaks the target stops the run.
audit:
  # Columns that you have checked. A leak among them does not stop the run, and a doubt is no longer
  # raised.
  allow: []

# A first look at the training rows.
explore:
  # The columns to describe. With [] the features.
  columns: []
  # A figure shows so many, the most informative first.
  max_columns: 12

# The search for the best model, by cross-validation on the training rows.
tune:
  # Any scikit-learn scorer, or rmse, mae, log_loss or error_rate. With auto: roc_auc for two
  # classes, log_loss for more, rmse for a quantity.
  metric: auto
  # The folds of the cross-validation. Fewer where a class or the groups are too few.
  folds: 5
  # Repeats of the folds, shuffled anew. Steadies a small table.
  repeats: 1
  # grid tries every point; random draws points; race drops a candidate as soon as its folds show it
  # to be behind.
  search: grid
  # Points drawn for each model, by random or from ranges.
  trials: 30
  # Whether a weighted ensemble of the models may win.
  ensemble: true
  # With false, a model without a grid is the average of its fold models, not a refit on all
  # training rows. A split by time always refits, and so does an unpenalised model.
  refit: true
  # 1, 2 or 3: trades time for accuracy. Models marked with a higher effort sit out.
  effort: 2
  # The models to run. With [] all of them, up to that effort.
  use: []
  # Each has an `estimator` (any scikit-learn one, by import path), fixed `params`, and a
  # `grid` of lists or of ranges such as {low: 0.01, high: 10, scale: log}. It may have its
  # own `scale` and `steps`. DVC cannot see 1 change to 1.0: for all features write null.
  models:
    bayes:
      estimator: sklearn.naive_bayes.GaussianNB
      params: {}
      grid: {}
    logistic:
      estimator: sklearn.linear_model.LogisticRegression
      params: {max_iter: 1000}
      grid: {C: [0.01, 0.1, 1, 10, 100]}
    tree:
      estimator: sklearn.tree.DecisionTreeClassifier
      params: {}
      grid: {max_depth: [1, 2, 3, 4, 6], min_samples_leaf: [1, 5, 10, 20]}
    forest:
      estimator: sklearn.ensemble.RandomForestClassifier
      params: {}
      grid: {n_estimators: [10, 30, 100], max_features: [2, 5, 10]}

# How predictions become decisions. Chosen on out-of-fold predictions; nothing is refitted.
evaluate:
  # Of two classes, the positive is predicted above this probability. Or the rule that chooses it:
  # roc (most recall plus specificity), f1, recall or cost.
  threshold: 0.5
  # The recall that the recall rule must reach.
  recall: 0.9
  # For the cost rule: a false alarm.
  false_positive_cost: 1.0
  # For the cost rule: a missed case.
  false_negative_cost: 1.0
  # The share of true values that a regression's intervals should hold.
  coverage: 0.9

# Figures that explain the search and the winner. They refit models on training rows.
diagnose:
  # Models that get a learning curve and a spread of scores. With [] the best single one.
  models: []
  # Random splits of the training rows behind that spread.
  splits: 20
  # Those refits use a seeded sample of at most so many rows.
  max_rows: 5000
  # A model against which others with the same grid have their probabilities checked.
  reference: null
  # Levels of a decision tree to draw.
  tree_depth: 3

# Predictions for the unlabelled rows, in data/predictions.csv.
predict:
  # A number column to draw the predictions against.
  compare_with: null

# Clusters of the training rows, found without the target.
cluster:
  # The number of clusters to describe.
  k: 2
  # Numbers of clusters to draw side by side with k.
  compare: [2, 3, 4]
  # The elbow and silhouette curves go up to this.
  max_k: 8
  # Any scikit-learn clusterer or mixture. One that takes no number of clusters ignores k.
  estimator: sklearn.cluster.KMeans
  # Passed to the estimator.
  params: {}
  # The columns to cluster on. With [] the features.
  columns: []
  # As features.scale.
  scale: standard
  # Transformers to run first, as in features.steps: a reduction, say.
  steps: []
  # The column to set the clusters beside. With null the target.
  compare_with: null
  # Rows nearest to each centre, to list.
  examples: 5

# Principal components of the training rows, and other ways to fewer dimensions.
pca:
  # The most principal components to describe.
  components: 20
  # The columns to reduce. With [] the features.
  columns: []
  # As features.scale.
  scale: standard
  # How the plane is drawn: tsne, or any of the methods below.
  plane: pca
  # The column that colours it. With null the target.
  colour_by: null
  # k-means clusters in the plane.
  k: 2
  # Compared by reconstruction and by model score: pca, svd, isomap, autoencoder, and the random
  # projections gaussian and sparse.
  methods: [pca]
  # Where they are compared. With [] at 1 to `components`.
  dimensions: []
  # The share of cells that the autoencoder learns to restore.
  noise: 0.2
  # Each {estimator: PATH, params: {}}. With [] logistic or ridge regression.
  models: []
  # As tune.metric. With auto: accuracy, or rmse for a quantity.
  metric: auto
  # Each reduction is fitted anew in each fold.
  folds: 5

# For features that are pixels: galleries of rows, centres, components and mistakes.
images:
  # [height, width], or [height, width, 3] for colour.
  shape: []
