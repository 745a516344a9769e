"""What can be known about a rule set: by logic, and from rows."""
