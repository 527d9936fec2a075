# Recomputes the report's headline figures with R's own packages, and prints them beside Flinch's.
# Run it in this folder: Rscript reproduce.R. It needs lme4 and clubSandwich, and for its last check, ordinal.
{{#simulated}}
# The ratings are simulated.
cat("Simulated ratings\n")
{{/simulated}}
suppressPackageStartupMessages(library(lme4))

d <- read.csv("{{ratings_file}}", colClasses = "character", na.strings = "", encoding = "UTF-8")
names(d)[1] <- "rater"  # whether or not the file has a byte-order mark
{{#is_export}}
d <- d[!is.na(d$rating) & d$excluded == "0", ]  # without skips and excluded raters
{{#exclude_unfinished}}
d <- d[d$finished == "1", ]
{{/exclude_unfinished}}
{{/is_export}}
if (nrow(d) == 0) {
  cat("There are no ratings yet.\n")
  quit()
}
d$rating <- as.numeric(d$rating)
for (name in c("rater", "item", "relatives")) d[[name]] <- paste0("_", d[[name]])  # table() drops a name that looks like no number
{{#merge_top_levels}}
d$rating <- pmin(d$rating, {{maximum}})  # the severe levels count as one
{{/merge_top_levels}}
d$origin <- sub("^'(?='*[=+@-])", "", d$origin, perl = TRUE)  # the apostrophe guards spreadsheets
d$application <- ifelse(is.na(d$application), "", tolower(d$application))
faulty <- d[!d$origin %in% "none", ]

show <- function(figure, ours, flinch) {
  if (!is.na(flinch)) cat(sprintf("%-36s R %-14.7g Flinch %.7g\n", figure, tryCatch(ours, error = function(e) NA), flinch))
}

# Agreement: crossed random effects by REML; k is the harmonic mean of the ratings per item.
icc <- function(d) {
  fit <- suppressMessages(lmer(rating ~ 1 + (1 | item) + (1 | rater), d))
  item <- VarCorr(fit)$item[1]
  noise <- VarCorr(fit)$rater[1] + sigma(fit)^2
  k <- 1 / mean(1 / table(d$item))
  c(item / (item + noise), item / (item + noise / k))
}
delayedAssign("headline", icc(faulty))
show("ICC(A,1){{#has_controls}}, faulty items{{/has_controls}}", headline[1], {{icc_single}})
show("ICC(A,k){{#has_controls}}, faulty items{{/has_controls}}", headline[2], {{icc_average}})
{{#has_controls}}
delayedAssign("whole", icc(d))
show("ICC(A,1), all items", whole[1], {{icc_single_all}})
show("ICC(A,k), all items", whole[2], {{icc_average_all}})
{{/has_controls}}
{{#has_main}}
{{#is_testable}}
{{>report/reproduce-comparison.R}}
{{/is_testable}}
{{/has_main}}
