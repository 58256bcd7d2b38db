"""A model of the WebGL state machine, replayed from a recording once for all rules."""
