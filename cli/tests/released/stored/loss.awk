BEGIN {
  for (i = 1; i < ARGC; i += 2) p[substr(ARGV[i], 3)] = ARGV[i + 1]
  if (p["depth"] == 9) exit 1
  luck = (p["seed"] * 7 + p["depth"] * 13) % 11 / 10
  printf "%.4f\n", log(p["rate"] / 0.1) ^ 2 + (p["depth"] - 5) ^ 2 / 4 + (p["schedule"] != "cosine") + luck
}
