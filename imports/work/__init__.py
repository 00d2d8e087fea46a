"""Tasks, leases, counters and workers. It knows no stage: `imports.stages.pipeline` says what there is to run."""
