# Runs irace for peers.py. The arguments are a seed, the budget in rounds, and for each
# parameter NAME,KIND,START followed by its bounds or labels.
#
# It prints "play SEED VALUE..." and reads the gain, for each round. At the end it prints
# "answer ROUNDS VALUE..." with the best elite of each iteration.
suppressMessages(library(irace))

arguments <- commandArgs(trailingOnly = TRUE)
declared <- strsplit(arguments[-(1:2)], ",")
names(declared) <- sapply(declared, `[`, 1)
is_number <- function(p) p[2] %in% c("real", "log_real", "integer")

parameter <- function(p) {
  if (!is_number(p)) return(param_cat(p[1], p[-(1:3)]))
  bounds <- as.numeric(p[4:5])
  if (p[2] == "integer") return(param_int(p[1], bounds[1], bounds[2]))
  param_real(p[1], bounds[1], bounds[2], transf = if (p[2] == "log_real") "log" else "")
}
start <- lapply(declared, function(p) if (is_number(p)) as.numeric(p[3]) else p[3])

say <- function(verb, number, configuration) {
  values <- sapply(names(declared), function(name) as.character(configuration[[name]]))
  cat(verb, sprintf("%d", as.integer(number)), values, "\n")
  flush(stdout())
}
input <- file("stdin", "r")
play <- function(experiment, scenario) {
  say("play", experiment$seed, experiment$configuration)
  list(cost = -as.numeric(readLines(input, n = 1)))
}

log_file <- tempfile(fileext = ".Rdata")
invisible(irace(list(
  parameters = do.call(parametersNew, unname(lapply(declared, parameter))),
  initConfigurations = as.data.frame(start),
  targetRunner = play,
  instances = "round",
  deterministic = FALSE,
  testType = "t-test",
  seed = as.integer(arguments[1]),
  maxExperiments = as.integer(arguments[2]),
  logFile = log_file,
  execDir = tempdir(),
  quiet = TRUE
)))

results <- read_logfile(log_file)
played_in <- results$state$experiment_log$iteration
for (iteration in seq_along(results$iterationElites)) {
  is_last <- iteration == length(results$iterationElites)
  best <- if (is_last) getFinalElites(results, n = 1) else getConfigurationById(results, results$iterationElites[iteration])
  say("answer", if (is_last) length(played_in) else sum(played_in <= iteration), best)
}
