"""The optimiser."""

from collections.abc import Iterable

import torch
from torch import Tensor

WEIGHT_DECAY = 0.1
PRODUCTS = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float
"""The precision of the large products. Where the processor has bfloat16, it is three times as quick."""


class RotatedAdam:
    """Adam in the eigenbasis of one side of each matrix's gradient (SOAP; Vyas and others, 2024)."""

    BETAS = (0.93, 0.99)
    REFRESH_STEPS = 50

    def __init__(self, parameters: Iterable[Tensor]) -> None:
        self._parameters = list(parameters)
        self.state: dict = {"steps": 0, "moments": [{} for _ in self._parameters]}

    @torch.no_grad()
    def step(self, rate: float) -> None:
        self.state["steps"] = steps = self.state["steps"] + 1
        first_beta, second_beta = self.BETAS
        unbiased_rate = rate * (1 - second_beta**steps) ** 0.5 / (1 - first_beta**steps)
        for parameter, moments in zip(self._parameters, self.state["moments"], strict=True):
            weights, gradient, parameter.grad = parameter, parameter.grad, None
            is_matrix = parameter.dim() == 2
            if is_matrix and parameter.shape[1] > 2 * parameter.shape[0]:
                weights, gradient = weights.T, gradient.T
            if not moments:
                moments.update(first=torch.zeros(gradient.shape), second=torch.zeros(gradient.shape))
            if is_matrix:
                basis = self._basis(gradient, moments, steps).to(PRODUCTS)
                gradient = (gradient.to(PRODUCTS) @ basis).float()
            moments["first"].lerp_(gradient, 1 - first_beta)
            moments["second"].mul_(second_beta).addcmul_(gradient, gradient, value=1 - second_beta)
            update = moments["first"] * (moments["second"] + 1e-20).rsqrt_()
            if is_matrix:
                update = update.to(PRODUCTS) @ basis.T
                weights *= 1 - rate * WEIGHT_DECAY
            weights.sub_(update, alpha=unbiased_rate)

    def _basis(self, gradient: Tensor, moments: dict[str, Tensor], steps: int) -> Tensor:
        if steps == 1:
            moments["covariance"] = gradient.T @ gradient
            moments["basis"] = torch.linalg.eigh(moments["covariance"].double())[1].flip(1).float()
        elif steps % 5 == 0:
            moments["covariance"].addmm_(gradient.T, gradient, beta=0.95, alpha=0.05)
        if steps % self.REFRESH_STEPS == 0 or steps in (10, 25):
            # One round of power iteration keeps each direction near its old place, where its second moment is.
            image = moments["covariance"] @ moments["basis"]
            order = (moments["basis"] * image).sum(0).argsort(descending=True)
            basis = torch.linalg.qr(image[:, order])[0]
            moments["first"] = moments["first"] @ (moments["basis"].T @ basis)
            moments.update(basis=basis, second=moments["second"][:, order])
        return moments["basis"]
