# A method is a chain of stages. A study can add its own under `recipes`; docs/methods.md explains them.

scratch:
  - graft: {text: [child]}
  - train: {corpora: [child], phase: scratch}

# An experiment's `parent_model` takes the place of this recipe. As a method, it is the parent unchanged.
parent:
  - graft: {text: [parent]}
  - train: {corpora: [parent], phase: parent}

# Zoph et al. 2016
original-tl:
  - use: parent
  - graft: {text: [child], side: new, rows: rank}
  - train: {corpora: [child], phase: child}

# Maimaiti et al., Algorithm 1
htl:
  - use: parent
  - graft: {text: [parent, child], rows: equal}
  - train: {corpora: [parent, child], phase: hybrid}
  - train: {corpora: [child], phase: child}

# Xu and Hong 2022
mean-pc:
  - use: parent
  - graft: {text: [child], side: new, rows: mean-pc}
  - train: {corpora: [child], phase: child}

# Xing et al. 2022
batl:
  - use: parent
  - graft: {text: [child], side: new, rows: mean-pc}
  - adapt
  - train: {corpora: [child], phase: child}
