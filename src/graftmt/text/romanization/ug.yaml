# Uyghur: Arabic script to Uyghur Latin. Letters that Uyghur lacks are read as in Arabic.
like: ar
rules:
  - ["^\u0626", ""]  # the hamza seat is silent at the start of a word
  - ["\u0646(?=[\u06af\u063a])", "n'"]  # n'g and n'gh are not ng
  - ["([\u0633\u0632\u06af\u06ad])(?=[\u06be\u0647])", "\\1'"]  # s'h, z'h and g'h are not digraphs
letters:
  "\u0626": "'"  # yeh with hamza above
  "\u0627": "a"  # alef
  "\u06d5": "e"  # ae
  "\u062e": "x"  # khah
  "\u06ad": "ng"  # ng
  "\u06be": "h"  # heh doachashmee
  "\u0648": "o"  # waw
  "\u06c7": "u"  # u
  "\u06c6": "ö"  # oe
  "\u06c8": "ü"  # yu
  "\u06cb": "w"  # ve
  "\u06d0": "é"  # e
  "\u0649": "i"  # alef maksura
