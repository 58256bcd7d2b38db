"""A self-paced learner's workspace: lesson copies, the progress journal, the overview and page export."""
