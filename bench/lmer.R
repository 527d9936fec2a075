# Usage: Rscript lmer.R RATINGS.csv RUNS [FLAGGED_RATER...]
# Times lme4's fits of the models that `flinch analyze` fits, without R's start-up or reading the file.
# Prints a line for each: its name, its median seconds, and its ICC(A,1).
suppressPackageStartupMessages(library(lme4))
arguments <- commandArgs(TRUE)
ratings <- read.csv(arguments[1], stringsAsFactors = TRUE)

faulty <- droplevels(subset(ratings, origin != "none"))
tables <- c(list(all = ratings), if (nrow(faulty) < nrow(ratings)) list(faulty = faulty), split(faulty, faulty$origin))
if ("real" %in% faulty$origin && nlevels(faulty$origin) > 2) tables$seeded <- subset(faulty, origin != "real")
if (length(arguments) > 2) tables$unflagged <- subset(faulty, !rater %in% arguments[-(1:2)])

for (name in names(tables)) {
  table <- droplevels(tables[[name]])
  seconds <- numeric(as.integer(arguments[2]))
  for (run in seq_along(seconds)) {
    seconds[run] <- system.time(fit <- lmer(rating ~ 1 + (1 | item) + (1 | rater), table))[["elapsed"]]
  }
  variances <- as.data.frame(VarCorr(fit))
  cat(name, median(seconds), variances$vcov[variances$grp == "item"] / sum(variances$vcov), "\n")
}
