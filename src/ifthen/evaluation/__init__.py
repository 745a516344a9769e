"""Learning that keeps its user from fooling themselves."""
