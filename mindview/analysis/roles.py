"""Tell from the names of tags and runs what each series is."""

import enum
import functools
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Literal, NamedTuple


class Role(enum.IntEnum):  # In the order in which a sentence prefers them.
    TRAINING = enum.auto()  # A loss that should fall.
    VALIDATION = enum.auto()
    UNSTEADY = enum.auto()  # A loss that may rise in good health: a GAN's, a critic's, one term of a sum.
    GRADIENT = enum.auto()
    RATE = enum.auto()  # The learning rate.
    SCORE = enum.auto()  # Higher is better.
    REWARD = enum.auto()  # An agent's score.
    GAUGE = enum.auto()  # Times, counts and settings, which jump for harmless reasons.
    OTHER = enum.auto()


class Overrides(NamedTuple):
    """Tags that the user has named as losses. They replace the guesses in runs that have any of them."""

    training: frozenset[str] = frozenset()
    validation: frozenset[str] = frozenset()


NO_OVERRIDES = Overrides()


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


LOSSES = Role.TRAINING, Role.VALIDATION, Role.UNSTEADY
_TRAINING = _set("train training trn tr 训练")
_VALIDATION = _set("val valid validation validate eval evaluation test testing dev holdout heldout 验证 测试")
_LOSS = _set("loss losses cost objective nll xent crossentropy logloss 损失")
# These are losses in a run that has no other.
_ERROR = _set("mse mae rmse ce bce ppl perplexity bpc bpb error err huber mape criterion")
_PLAIN = _set("total epoch batch step iter iteration avg mean average running auto lm metrics scalars")
_GRADIENT = _set("grad grads gradient gradients gradnorm gnorm 梯度")
_SCORE = _set(
    "acc accuracy top f fscore auc auroc auprc roc ap ar iou jaccard dice bleu rouge meteor cider psnr ssim "
    "precision recall sensitivity specificity mcc matthews kappa pearson spearman spearmanr rsquared ndcg "
    "mrr hit hits em exact success win fitness score 准确率"
)
_LOWER_IS_BETTER = _ERROR | _set("errors wer cer eer fid lpips smape rmsle brier regret")
_GAUGE = _set(
    "time times sec second seconds ms duration runtime latency speed throughput fps mem memory gpu cpu util "
    "count num tokens samples size len length scale scaler weight coef lambda momentum eps epsilon best "
    "std var variance hparam hp flops tflops mfu envsteps timesteps chosen rejected"
)
_COUNTERS = _set("epoch step steps global iter iteration")
_REWARD = _set("reward rewards rew return returns ret 奖励")
_EPISODE = _set("episode episodes episodic rollout")
_REINFORCEMENT = _REWARD | _EPISODE | _set("critic actor policy td")
_PLAIN_REWARD = (
    _REWARD | _EPISODE | _PLAIN | _TRAINING | _VALIDATION | _set("ep charts cumulative environment")
)
_PREFERENCES = _set("chosen rejected margins accuracies")  # DPO logs "rewards", but has no agent.
_ADVERSARIAL = _set("gan discriminator disc dis adversarial adv errd errg 判别器")
_SIDE_LOSS = _set("generator gen g d q value vf entropy kl kld aux reg regularization penalty gp 生成器")
_WORD = re.compile(r"损失|训练|验证|测试|梯度|学习率|准确率|判别器|生成器|奖励|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_MAY_VALIDATE = re.compile("|".join(_VALIDATION))
_SPELLINGS = (  # Names that the split into words would tear apart, or take for another word.
    (re.compile(r"m?IoU|miou"), "_iou_"),
    (re.compile(r"(?<![A-Za-z])(m[Aa][Pp]|MAP)(?![A-Za-z])|mAP(?!E)"), "_ap_"),
    (re.compile(r"(?<![A-Za-z])[Rr]2(?!\d)"), "_rsquared_"),
    (re.compile("loss_value"), "loss"),
)


@functools.lru_cache(maxsize=1 << 14)
def words_of(name: str) -> frozenset[str]:
    """`Loss/train`, `train_loss` and `trainLoss` have the same words."""
    for spelling, plain in _SPELLINGS:
        name = spelling.sub(plain, name)
    words = {word.lower() for word in _WORD.findall(name)}
    for word in list(words):
        if word.endswith("loss") and word not in _LOSS:
            words ^= {word}
            words |= {word.removesuffix("loss"), "loss"}
    if {"cross", "entropy"} <= words:
        words = words - {"cross", "entropy"} | {"crossentropy"}
    return frozenset(words)


def _role_of(words: frozenset[str], loss_words: frozenset[str], validating: bool) -> Role:
    if words & {"lr", "学习率"} or {"learning", "rate"} <= words:
        return Role.RATE
    if words & _GAUGE or (words and words - _TRAINING <= _COUNTERS):
        return Role.GAUGE
    if words & _GRADIENT and not words & _LOSS:
        return Role.GRADIENT
    if not words & (_LOSS | _LOWER_IS_BETTER):
        if words & _REWARD:
            return Role.GAUGE if words & (_PREFERENCES | {"min", "max", "penalty"}) else Role.REWARD
        if words & _SCORE:
            return Role.SCORE
    if not words & loss_words:
        return Role.GAUGE if words & _REINFORCEMENT else Role.OTHER
    if words & _SIDE_LOSS:
        return Role.UNSTEADY
    return Role.VALIDATION if words & _VALIDATION or (validating and not words & _TRAINING) else Role.TRAINING


@functools.lru_cache(maxsize=64)
def roles_of(
    tags: tuple[str, ...], validating: bool = False, overrides: Overrides = NO_OVERRIDES
) -> Mapping[str, Role]:
    """The role of each of a run's tags. `validating` says that the run is the validation half of a pair."""
    words = {tag: words_of(tag) for tag in tags}
    roles = {tag: _role_of(words[tag], _LOSS, validating) for tag in tags}
    if not any(role in LOSSES for role in roles.values()):
        roles = {tag: _role_of(words[tag], _ERROR, validating) for tag in tags}
    rewards = [tag for tag in tags if roles[tag] is Role.REWARD]
    if any(words[tag] <= _PLAIN_REWARD for tag in rewards):  # The others are its terms.
        roles |= {tag: Role.GAUGE for tag in rewards if not words[tag] <= _PLAIN_REWARD}
    two_players = all(any({player, "loss"} <= each for each in words.values()) for player in "dg")
    contested = two_players or has_agent(tags) or any(each & _ADVERSARIAL for each in words.values())
    training, validation = overrides
    if validating:  # Both halves of a pair use the same tags.
        training, validation = frozenset(), validation or training
    for role, named in (Role.TRAINING, training), (Role.VALIDATION, validation - training):
        guessed = [tag for tag in tags if roles[tag] is role]
        # Beside a total, the other losses are its terms, which trade against each other.
        totals = {tag for tag in guessed if words[tag] <= _LOSS | _PLAIN | _TRAINING | _VALIDATION}
        steady = named.intersection(tags) or (set() if contested else totals or set(guessed))
        roles |= dict.fromkeys(guessed, Role.UNSTEADY) | dict.fromkeys(steady, role)
    return roles


def has_agent(tags: Iterable[str]) -> bool:
    """Whether these are the tags of reinforcement learning."""
    return any(words & _REINFORCEMENT and not words & _PREFERENCES for words in map(words_of, tags))


def measures_episodes(tag: str) -> bool:
    """Whether the tag says how long an agent's episodes are."""
    words = words_of(tag)
    return bool(words & (_EPISODE | {"ep"}) and words & {"len", "length", "lengths", "steps", "duration"})


@functools.lru_cache(maxsize=1 << 14)
def is_validation(tag: str) -> bool:
    return not _VALIDATION.isdisjoint(words_of(tag))


def direction(tag: str) -> Literal["min", "max"] | None:
    """Which end of a metric is the good one, where its name says."""
    role = _role_of(words_of(tag), _LOSS | _LOWER_IS_BETTER, validating=False)
    return "min" if role in LOSSES else "max" if role in (Role.SCORE, Role.REWARD) else None


def closest(tag: str, candidates: Collection[str]) -> str:
    """The candidate whose name differs least, apart from saying training or validation."""
    return min(candidates, key=lambda other: len((words_of(tag) ^ words_of(other)) - _TRAINING - _VALIDATION))


def training_siblings(run: str) -> list[str]:
    """The possible names of the other half of a validation run, such as Keras's `fit/validation`."""
    parent, slash, leaf = run.rpartition("/")
    words = _WORD.finditer(leaf) if _MAY_VALIDATE.search(leaf.lower()) else None
    if not (split := words and next((word for word in words if word[0].lower() in _VALIDATION), None)):
        return []
    start, end = parent + slash + leaf[: split.start()], leaf[split.end() :]
    names = [start + word + end for word in ("train", "training", "Train", "Training")]
    # TensorFlow's Estimator trains in a folder, and evaluates in `eval` below it.
    return [*names, parent or "."] if leaf == "eval" else names
