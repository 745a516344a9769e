"""What an expert may ask of a learner: rules to start from, and bounds on those that it adds."""
