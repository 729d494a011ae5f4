# Remove a line to leave a chapter out. A part with no chapters left must be removed too.
format: jb-book
root: book/welcome
parts:
  - chapters:
      - file: book/playground
      - file: book/my_work
  - caption: Networks in matrix form
    chapters:
      - file: chapters/01_features
      - file: chapters/02_notation
      - file: chapters/03_forward
      - file: chapters/04_representation
      - file: chapters/05_backpropagation
      - file: chapters/06_training
  - caption: The four heads
    chapters:
      - file: chapters/07_regression
      - file: chapters/08_binary
      - file: chapters/09_multiclass
      - file: chapters/10_multilabel
  - caption: Information
    chapters:
      - file: chapters/11_entropy
      - file: chapters/12_cross_entropy
  - caption: Practice
    chapters:
      - file: chapters/13_digits
      - file: chapters/14_your_data
  - caption: Going deeper
    chapters:
      - file: chapters/15_autodiff
      - file: chapters/16_generalization
      - file: chapters/17_deep_networks
      - file: chapters/18_tuning
      - file: chapters/19_evaluation
  - caption: Reference
    chapters:
      - file: book/probability
      - file: book/pytorch
      - file: book/formulas
      - file: book/glossary
      - file: book/references
      - file: book/teaching
      - file: book/api
      - file: book/credits
