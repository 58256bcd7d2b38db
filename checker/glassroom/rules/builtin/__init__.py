"""One module for each rule, which defines it as `RULE`."""
