"""Several processes at one training, as torchrun starts them. A process that is alone is a team of one."""

from collections.abc import Callable
from typing import Any, TypeVar

from torch import Tensor, distributed, nn

Result = TypeVar("Result")


def size() -> int:
    return distributed.get_world_size() if distributed.is_available() and distributed.is_initialized() else 1


def rank() -> int:
    return distributed.get_rank() if size() > 1 else 0


def mean(value: Tensor) -> Tensor:
    if size() > 1:
        distributed.all_reduce(value := value / size())
    return value


def by_leader(work: Callable[[], Result]) -> Result:
    """The first process does the work, and all get its result."""
    box: list[Any] = [None if rank() else work()]
    if size() > 1:
        distributed.broadcast_object_list(box)
    return box[0]


class _Loss(nn.Module):
    """DistributedDataParallel wraps only `forward`."""

    def __init__(self, network: nn.Module, loss: Callable[..., Tensor]) -> None:
        super().__init__()
        self.network, self._loss = network, loss

    def forward(self, *arguments: Any) -> Tensor:
        return self._loss(*arguments)


def shared(network: nn.Module, loss: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """The same loss, whose gradients are averaged over the team."""
    return nn.parallel.DistributedDataParallel(_Loss(network, loss)) if size() > 1 else loss
