import pytest

from mindview.analysis.roles import Overrides, Role, direction, has_agent, roles_of


@pytest.mark.parametrize(
    ("training", "validation", "rate"),
    [
        ("Loss/train", "Loss/test", "LR"),
        ("train_loss_step", "val_loss", "lr-AdamW/pg1"),
        ("train/loss", "eval/loss", "train/learning_rate"),
        ("loss/auto", "eval_loss", "lr"),
        ("trainLoss", "validLoss", "learningRate"),
        ("train/cross_entropy", "dev/cross_entropy", "optim/lr"),
        ("mse", "val_mse", "lr"),
        ("lm loss", "lm loss validation", "learning-rate"),
        ("训练损失", "验证损失", "学习率"),
    ],
)
def test_usual_names_are_recognised(training, validation, rate):
    roles = roles_of((training, validation, rate, "loss_scale"), False, Overrides())
    assert list(roles.values()) == [Role.TRAINING, Role.VALIDATION, Role.RATE, Role.GAUGE]


@pytest.mark.parametrize(
    ("best", "tags"),
    [
        (
            "max",
            "mAP metrics/mAP50-95(B) eval/map_50 val_mIoU IoU bbox/AP75 val_r2 eval/f1 rollout/ep_rew_mean",
        ),
        ("min", "top1_error val_mape eval/wer FID val/box_loss"),
        (None, "heatmap lr rewards/rejected Eval_StdReturn eval/runtime"),
    ],
)
def test_a_metric_has_a_direction(best, tags):
    assert {tag: direction(tag) for tag in tags.split()} == dict.fromkeys(tags.split(), best)


def test_the_rewards_of_preference_tuning_are_no_agents():
    tags = "train/loss", "train/rewards/chosen", "train/rewards/margins"
    assert not has_agent(tags)
    assert roles_of(tags)["train/loss"] is Role.TRAINING
