"""A reward for one message, in memory, as a training loop would ask for it."""

from pathlib import Path

import muc_score

# Under "target", an incident earns nothing unless it names one of the key's targets.
scorer = muc_score.Scorer(Path(__file__).with_name("key.txt"), condition="target")

samples = [
    [{"type": "arson", "physical_targets": [{"name": "the coffee mill", "effect": "destroyed"}]}],
    [{"type": "arson", "physical_targets": [{"name": "a warehouse", "type": "commercial"}]}],
]
for incidents in samples:
    print(f"{scorer.score_message('DEMO-0004', incidents).overall.reward:.2f}")
