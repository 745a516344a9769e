"""The compiled search that learners share, and the encoding that it works on."""
