# Recomputes the report's headline figures with lme4, and prints them beside Flinch's.
# Run it in this folder: Rscript reproduce.R
{{#simulated}}
# The ratings are simulated.
cat("Simulated ratings\n")
{{/simulated}}
suppressPackageStartupMessages(library(lme4))

d <- read.csv("{{ratings_file}}", colClasses = "character", na.strings = "", encoding = "UTF-8")
names(d)[1] <- "rater"  # whether or not the file has a byte-order mark
{{#is_export}}
d <- d[!is.na(d$rating) & d$excluded == "0", ]  # without skips and excluded raters
{{#settings.exclude_unfinished}}
d <- d[d$finished == "1", ]
{{/settings.exclude_unfinished}}
{{/is_export}}
if (nrow(d) == 0) {
  cat("There are no ratings yet.\n")
  quit()
}
d$rating <- as.numeric(d$rating)
{{#settings.merge_top_levels}}
d$rating <- pmin(d$rating, {{scale.maximum}})  # level 4 counts as level 3
{{/settings.merge_top_levels}}
d$origin <- sub("^'(?='*[=+@-])", "", d$origin, perl = TRUE)  # the apostrophe guards spreadsheets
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
show("ICC(A,1){{#has_controls}}, faulty items{{/has_controls}}", headline[1], {{r.icc_single}})
show("ICC(A,k){{#has_controls}}, faulty items{{/has_controls}}", headline[2], {{r.icc_average}})
{{#has_controls}}
delayedAssign("whole", icc(d))
show("ICC(A,1), all items", whole[1], {{r.icc_single_all}})
show("ICC(A,k), all items", whole[2], {{r.icc_average_all}})
{{/has_controls}}
{{#kruskal}}

# Origins: the item is the unit. Rounding keeps equal means tied.
items <- faulty[!duplicated(faulty$item) & !is.na(faulty$origin), ]
items$mean <- signif(as.vector(tapply(faulty$rating, faulty$item, mean)[items$item]), 13)
show("Kruskal-Wallis H", kruskal.test(items$mean, factor(items$origin))$statistic, {{r.h}})
{{/kruskal}}
{{#main}}

items$is_a <- items$origin != {{r.b}}
a <- items$mean[items$is_a]
b <- items$mean[!items$is_a]
ks <- suppressWarnings(ks.test(a, b, exact = TRUE))  # R before 4.5 rounds a p below 1e-13 to about 0
show("Kolmogorov-Smirnov D", ks$statistic, {{r.d}})
show("Kolmogorov-Smirnov p", ks$p.value, {{r.p}})
show("Difference in mean, pooled", mean(a) - mean(b), {{r.pooled}})
show("Difference in mean, adjusted", coef(lm(mean ~ is_a + application, items))[["is_aTRUE"]], {{r.adjusted}})
{{/main}}
