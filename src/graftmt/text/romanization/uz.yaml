# Uzbek: Cyrillic to the Latin alphabet of 1995. oʻ and gʻ take U+02BB; the hard sign is U+02BC.
rules:
  - ["^(сент|окт)ябр", '\1абр']           # two irregular month names
  - ["(?<=[аеёиоуэюяў])ц(?!$)", ts]       # elsewhere s
  - ["[ъь]е", йэ]
  - ["(?:^|(?<=[аеёиоуэюяў]))е", ye]      # elsewhere e
  - ["ь(?=[ио])", "y"]
  - ["ўъ", ў]
  - ["сҳ", sʼh]                           # not the digraph sh
letters: {
  а: a, б: b, в: v, г: g, д: d, е: e, ё: yo, ж: j, з: z, и: i, й: "y", к: k, л: l, м: m, н: "n", о: o,
  п: p, р: r, с: s, т: t, у: u, ф: f, х: x, ц: s, ч: ch, ш: sh, щ: shch, ъ: ʼ, ы: i, ь: "", э: e,
  ю: yu, я: ya, ў: oʻ, қ: q, ғ: gʻ, ҳ: h,
}
