"""Rewards for three completions on one message, as a training loop would ask for them."""

from pathlib import Path

import muc_score

reward = muc_score.Reward(Path(__file__).with_name("key.txt"))

completions = [
    '{"incidents": [{"type": "arson", "physical_targets": [{"name": "the coffee mill"}]}]}',
    '{"incidents": [{"type": "arson", "physical_targets": [{"type": "commercial"}]}]}',
    '{"incidents": [{"type": "arson", "physical_targets": [{"name": "the coffee mill"}',
]
for value in reward(completions, message_id=["DEMO-0004"] * 3):
    print(f"{value:.2f}")
