"""The learners that `--with` offers: each one's estimator, and its name in print."""

LEARNERS = {
    "ripper": ("RipperClassifier", "RIPPER"),
    "irep": ("IREPClassifier", "I-REP"),
    "rep": ("REPClassifier", "REP"),
}
