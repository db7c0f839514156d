"""Two steps of GRPO on the CPU, with muc-score as the reward: make test-training

It shows the wiring only. For real training, give the data set's name, such as "muc4-train", as the
key and the texts, and use a larger model, longer completions and many more steps.
"""

import sys
import tempfile
from pathlib import Path

from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

import muc_score

HERE = Path(__file__).parent
MODEL = sys.argv[1] if len(sys.argv) > 1 else "HuggingFaceTB/SmolLM2-135M-Instruct"

dataset = Dataset.from_list(
    [
        {"message_id": name, "prompt": [{"role": "user", "content": muc_score.prompt() + text}]}
        for name, text in muc_score.read_texts(HERE / "texts.txt").items()
    ]
)
with tempfile.TemporaryDirectory() as scratch:
    trainer = GRPOTrainer(
        MODEL,
        reward_funcs=muc_score.Reward(HERE / "key.txt"),
        train_dataset=dataset,
        args=GRPOConfig(
            scratch,
            max_steps=2,
            per_device_train_batch_size=2,
            num_generations=2,
            max_completion_length=32,
            logging_steps=1,
            save_strategy="no",
            report_to="none",
            use_cpu=True,
            bf16=False,
        ),
    )
    trainer.train()
rewards = [entry["reward"] for entry in trainer.state.log_history if "reward" in entry]
print(f"Mean rewards of {trainer.state.global_step} steps: {rewards}")
