"""The discriminator, which tells the mean of the teacher's spectra, where a distance is least, from any one of them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

USUAL_LEVEL, LEVEL_SPREAD = -6, 1.5
MATCHING_WEIGHT = 4


class Critic(nn.Module):
    """Scores patches of a log spectrogram: 1 for the teacher's, and 0 for the student's."""

    def __init__(self, band_count: int) -> None:
        super().__init__()
        self.entry = nn.Conv2d(1, 24, (3, 8), (1, 4), (1, 2))
        # What is natural depends on the frequency, which a convolution cannot see.
        self.places = nn.Parameter(torch.zeros(24, 1, band_count // 4))
        self.layers = nn.ModuleList([nn.Conv2d(24, 32, (4, 3), (2, 1), 1), nn.Conv2d(32, 32, (3, 4), (1, 2), 1)])
        self.exit = nn.Conv2d(32, 1, (3, 1))
        self.to(memory_format=torch.channels_last)

    def forward(self, levels: Tensor) -> tuple[Tensor, list[Tensor]]:
        """Returns the scores of [batch, time, bands], and each layer's mean over the batch and time."""
        image = ((levels - USUAL_LEVEL) / LEVEL_SPREAD)[:, None].contiguous(memory_format=torch.channels_last)
        maps = [functional.leaky_relu(self.entry(image) + self.places, 0.2)]
        for layer in self.layers:
            maps.append(functional.leaky_relu(layer(maps[-1]), 0.2))
        return self.exit(maps[-1]), [each.mean((0, 2)) for each in maps]

    def losses(self, ours: Tensor, theirs: Tensor) -> tuple[Tensor, Tensor]:
        """Returns the critic's loss and the student's, by least squares."""
        (our_scores, our_means), (their_scores, their_means) = self(ours), self(theirs)
        mismatch = sum(map(functional.l1_loss, our_means, (mean.detach() for mean in their_means)))
        own = our_scores.square().mean() + (1 - their_scores).square().mean()
        return own, (1 - our_scores).square().mean() + MATCHING_WEIGHT * mismatch
