# Reads lines of "workload ratio" and draws them as bars, in SVG. `title` is set with -v.
{
  names[NR] = $1
  ratios[NR] = $2
}

# The scale is logarithmic, from a half to eight.
function x_of(ratio) { return 150 + 120 * log(2 * (ratio < 0.5 ? 0.5 : ratio > 8 ? 8 : ratio)) / log(2) }

END {
  bottom = 40 + 20 * NR
  printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"690\" height=\"%d\" font-family=\"sans-serif\" font-size=\"12\">\n", bottom + 26
  print "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>"
  printf "<text x=\"10\" y=\"22\" font-size=\"14\">%s</text>\n", title
  for (tick = 0.5; tick <= 8; tick *= 2) {
    printf "<path d=\"M%d 36V%d\" stroke=\"%s\"/>\n", x_of(tick), bottom, tick == 1 ? "black" : "#ddd"
    printf "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%gx</text>\n", x_of(tick), bottom + 16, tick
  }
  for (i = 1; i <= NR; ++i) {
    y = 20 + 20 * i
    left = x_of(ratios[i] < 1 ? ratios[i] : 1)
    right = x_of(ratios[i] < 1 ? 1 : ratios[i])
    printf "<text x=\"142\" y=\"%d\" text-anchor=\"end\">%s</text>\n", y + 12, names[i]
    printf "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"15\" fill=\"%s\"/>\n", left, y, right - left, ratios[i] < 1 ? "#d1722c" : "#2c6fb3"
    printf "<text x=\"%.1f\" y=\"%d\">%.2f</text>\n", right + 5, y + 12, ratios[i]
  }
  print "</svg>"
}
