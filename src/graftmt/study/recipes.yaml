# A method is a chain of stages. A study can add its own under `recipes`; docs/methods.md explains them.

scratch:
  - graft: {text: [child]}
  - train: {corpora: [child], phase: scratch}

# An experiment's `parent_model` takes the place of this recipe. As a method, it is the parent unchanged.
parent:
  - graft: {text: [parent]}
  - train: {corpora: [parent], phase: parent}
  - train: {corpora: [second_parent], phase: second_parent}

# The recommended method

graft:
  - use: parent
  - &pieces {set: {subwords: {letters_per_piece: 50}}}
  - &pivot {graft: {text: [child], side: new, rows: pivot}}
  - gloss
  - &mixed {train: {corpora: [synthetic, child], weights: {child: 0.5}, phase: graft}}
  - &tuned {set: {decoding: {search: [0.6, 1, 1.25, 1.5, 2]}}}

# Each lacks one ingredient.
graft-no-gloss: [use: parent, *pieces, *pivot, train: {corpora: [child], phase: graft}, *tuned]
graft-no-pivot: [use: parent, *pieces, graft: {text: [child], side: new, rows: mean-pc}, gloss, *mixed, *tuned]
graft-fewer-pieces: [use: parent, *pivot, gloss, *mixed, *tuned]
graft-fixed-penalty: [use: graft, set: {decoding: {search: null}}]
# A reverse model in place of the glosses.
graft-bt: [use: parent, *pieces, *pivot, backtranslate, *mixed, *tuned]

# HTL (Maimaiti et al.) and its baselines

many-to-one:
  - graft: {text: [parent, siblings, child]}
  - train: {corpora: [parent, siblings, child], phase: multilingual}

original-tl:
  - use: parent
  - graft: {text: [child], side: new, rows: rank}
  - train: {corpora: [child], phase: child}

revised-tl:
  - use: parent
  - graft: {text: [child], side: new, rows: stem}
  - train: {corpora: [child], phase: child}

trivial-tl:
  - graft: {text: [parent, child]}
  - train: {corpora: [parent], phase: parent}
  - train: {corpora: [second_parent], phase: second_parent}
  - train: {corpora: [child], phase: child}

htl-nonshared:
  - use: parent
  - graft: {text: [child], side: new, extend: true}
  - train: {corpora: [last_parent, child], phase: hybrid}
  - train: {corpora: [child], phase: child}

# Algorithm 1
htl:
  - use: parent
  - graft: {text: [last_parent, child], rows: spelling}
  - train: {corpora: [last_parent, child], phase: hybrid}
  - train: {corpora: [child], phase: child}

htl-latin:
  - set: {text: {romanize: true}}
  - use: htl

# BATL (Xing et al. 2022) and its baselines

top1-pc:
  - use: parent
  - graft: {text: [child], side: new, rows: top1-pc}
  - train: {corpora: [child], phase: child}

mean-pc:
  - use: parent
  - graft: {text: [child], side: new, rows: mean-pc}
  - train: {corpora: [child], phase: child}

batl:
  - use: parent
  - graft: {text: [child], side: new, rows: mean-pc}
  - adapt
  - train: {corpora: [child], phase: child}

xlm:
  - set: {adaptation: {objectives: [mlm, tlm], layers: all, mask_rate: 0.15}}
  - graft: {text: [child]}
  - adapt: {phase: pretraining, mirror: true}
  - train: {corpora: [child], phase: scratch}

re-lm:
  - set: {adaptation: {objectives: [mlm], layers: all, mask_rate: 0.15}}
  - graft: {text: [parent]}
  - adapt: {phase: pretraining, text: parent, languages: shared}
  - graft: {text: [child]}
  - adapt: {phase: pretraining, mirror: true}
  - train: {corpora: [child], phase: scratch}

# Table 4. Its "-BATL" is mean-pc, and its "-All" is original-tl.
batl-no-gan: [set: {adaptation: {objectives: [mlm]}}, use: batl]
batl-no-mlm: [set: {adaptation: {objectives: [gan]}}, use: batl]
batl-no-mean-pc:
  - use: parent
  - graft: {text: [child], side: new, rows: equal}
  - adapt
  - train: {corpora: [child], phase: child}

# Figure 2: T1 with more layers.
batl-2: [set: {adaptation: {layers: 2}}, use: batl]
batl-3: [set: {adaptation: {layers: 3}}, use: batl]
batl-4: [set: {adaptation: {layers: 4}}, use: batl]
batl-5: [set: {adaptation: {layers: 5}}, use: batl]
batl-6: [set: {adaptation: {layers: 6}}, use: batl]

# Table 6
batl-dae:
  - use: parent
  - graft: {text: [child], side: new, rows: mean-pc}
  - adapt
  - set: {adaptation: {objectives: [dae], layers: all}}
  - adapt
  - train: {corpora: [child], phase: child}

batl-bt:
  - use: parent
  - graft: {text: [child], side: new, rows: mean-pc}
  - adapt
  - backtranslate
  - train: {corpora: [synthetic, child], phase: hybrid}

# The two papers combined
mean-pc-htl:
  - use: parent
  - graft: {text: [child], side: new, rows: mean-pc, extend: true}
  - train: {corpora: [last_parent, child], phase: hybrid}
  - train: {corpora: [child], phase: child}

# ConsistTL (Li et al. 2022) and its baseline

token-matching:
  - use: parent
  - graft: {text: [child], side: new, rows: equal}
  - train: {corpora: [child], phase: child}

consist-tl:
  - use: parent
  - graft: {text: [child], side: new, rows: equal}
  - train: {corpora: [child], phase: child, consistency: 7}
