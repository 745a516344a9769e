# Fits C5.0 rules on request; external.py describes the exchange.
library(C50)

read_arff <- function(path) {
  header_lines <- match("@data", readLines(path))
  read.csv(path, header = FALSE, skip = header_lines, na.strings = "?", stringsAsFactors = TRUE)
}

# Rules and conditions. A test on a subset counts once for each category that it lists.
size <- function(model) {
  lines <- strsplit(model$rules, "\n")[[1]]
  tests <- grep("^type=", lines, value = TRUE)
  c(sum(startsWith(lines, "conds=")), sum(lengths(strsplit(tests, ","))))
}

answer <- function(table, train_rows) {
  train <- seq_len(train_rows)
  y <- table[train, ncol(table)]
  x <- table[-ncol(table)]
  x <- x[vapply(x, function(column) length(unique(na.omit(column[train]))) > 1, NA)]
  x_train <- x[train, , drop = FALSE]
  time <- system.time(model <- C5.0(x_train, y, rules = TRUE), gcFirst = FALSE)
  codes <- sub("v", "", predict(model, x[-train, , drop = FALSE]))
  c(time[["user.self"]] + time[["sys.self"]], size(model), codes)
}

requests <- file("stdin", "r")
while (length(line <- readLines(requests, 1)) > 0) {
  fields <- strsplit(line, "\t")[[1]]
  cat(answer(read_arff(fields[1]), as.integer(fields[2])), "\n")
  flush(stdout())
}
