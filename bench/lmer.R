# Usage: Rscript lmer.R RATINGS.csv RUNS
# Times lme4's fits for the ICC of all items and of the faulty ones, without R's start-up or reading the file.
# Prints the sum of their median seconds, and ICC(A,1) of all items.
suppressPackageStartupMessages(library(lme4))
arguments <- commandArgs(TRUE)
ratings <- read.csv(arguments[1], stringsAsFactors = TRUE)
faulty <- droplevels(subset(ratings, origin != "none"))

time_fit <- function(table) {
  seconds <- numeric(as.integer(arguments[2]))
  for (run in seq_along(seconds)) {
    seconds[run] <- system.time(fit <- lmer(rating ~ 1 + (1 | item) + (1 | rater), table))[["elapsed"]]
  }
  variances <- as.data.frame(VarCorr(fit))
  list(seconds = median(seconds), icc = variances$vcov[variances$grp == "item"] / sum(variances$vcov))
}

all <- time_fit(ratings)
cat(all$seconds + if (nrow(faulty) < nrow(ratings)) time_fit(faulty)$seconds else 0, all$icc, "\n")
