"""What the encoder is asked for."""

import torch
import torch.nn.functional as F
from model import DELAY, SOUND, SPEAKER, named_outputs
from scenes import STEPS, Scene
from torch import nn

SPECTRAL_FLOOR = 0.02
CONTRASTED_STEPS, TEMPERATURE = 640, 0.1
SHORTEST_VOICE_SAMPLE_STEPS, SPEAKER_SCALE = 12, 14
WEIGHTS = {
    "sound": 0.5,
    "contrast": 0.12,
    "sureness": 0.3,
    "pitch": 0.3,
    "speech": 0.15,
    "speech_ahead": 0.03,
    "foreground": 0.1,
    "gains": 0.06,
    "speaker": 0.008,
}


def enhancement_loss(gains: torch.Tensor, batch: Scene) -> torch.Tensor:
    """How far the heard spectrum, with the gains applied, is from the foreground's own, above the MFCCs' floor."""
    heard, clean, wanted = (part[:, :-DELAY] for part in (batch.heard, batch.clean, batch.foreground[..., None]))
    level = (clean * wanted).mean(-1, keepdim=True).sum(1, keepdim=True) / (wanted.sum(1, keepdim=True) + 1e-3)
    floor = SPECTRAL_FLOOR * level + 1e-4 * heard.mean((1, 2), keepdim=True) + 1e-9
    error = ((heard * gains.sigmoid() + floor) / (clean + floor)).log()
    weight = wanted + 0.1 * batch.speech_is_known[:, :-DELAY, None]
    return (F.smooth_l1_loss(error, torch.zeros_like(error), reduction="none") * weight).mean() / weight.mean()


def contrast_loss(heard: torch.Tensor, sound: torch.Tensor) -> torch.Tensor:
    """Each step should resemble the batch's other steps just as the teacher's vector for it does."""
    chosen = torch.randperm(len(sound))[:CONTRASTED_STEPS]
    heard, sound = F.normalize(heard[chosen], dim=-1), sound[chosen]
    return F.cross_entropy(heard @ sound.T / TEMPERATURE, (sound @ sound.T / TEMPERATURE).softmax(-1))


class Losses(nn.Module):
    """Holds a vector for each speaker, and what a change of pitch or vocal tract adds to one."""

    def __init__(self, speakers: int) -> None:
        super().__init__()
        self.speakers = nn.Parameter(0.05 * torch.randn(speakers, SPEAKER))
        self.disguise = nn.Linear(2, SPEAKER, bias=False)

    def speaker_loss(self, heard: torch.Tensor, batch: Scene) -> torch.Tensor:
        """The sum over each piece of speech should tell its speaker from all the others."""
        speaker, disguise = batch.speaker[:, :-DELAY], batch.disguise[:, :-DELAY]
        counts = (batch.speech[:, :-DELAY] > 0) & (speaker > 0)
        piece = (batch.piece[:, :-DELAY] + STEPS * torch.arange(len(heard))[:, None])[counts]
        _, piece, lengths = piece.unique(return_inverse=True, return_counts=True)
        sums = torch.zeros(len(lengths), SPEAKER).index_add(0, piece, heard[counts] - self.disguise(disguise[counts]))
        truth = torch.zeros_like(lengths).scatter(0, piece, speaker[counts])
        logits = SPEAKER_SCALE * F.normalize(sums, dim=-1) @ F.normalize(self.speakers, dim=-1).T
        return (F.cross_entropy(logits, truth, reduction="none") * (lengths >= SHORTEST_VOICE_SAMPLE_STEPS)).mean()

    def forward(self, outputs: torch.Tensor, batch: Scene) -> dict[str, torch.Tensor]:
        out, ahead = named_outputs(outputs[:, DELAY:]), named_outputs(outputs)["speech_ahead"][..., 0]
        speech, known = batch.speech[:, :-DELAY], batch.speech_is_known[:, :-DELAY]
        heard, sound = out["sound"][speech > 0], batch.sound[:, :-DELAY][speech > 0]
        likeness = F.cosine_similarity(heard, sound, dim=-1)
        return {
            "sound": 1 - likeness.mean(),
            "contrast": contrast_loss(heard, sound),
            # The vector's length learns to tell how far its direction can be trusted.
            "sureness": F.mse_loss(heard.norm(dim=-1) / SOUND**0.5, likeness.detach()),
            "pitch": F.mse_loss(out["pitch"][speech > 0], batch.pitch[:, :-DELAY][speech > 0]),
            "speech": F.binary_cross_entropy_with_logits(out["speech"][..., 0], speech, known),
            "speech_ahead": F.binary_cross_entropy_with_logits(ahead, batch.speech, batch.speech_is_known),
            "foreground": F.binary_cross_entropy_with_logits(out["foreground"][..., 0], batch.foreground[:, :-DELAY]),
            "gains": enhancement_loss(out["gains"], batch),
            "speaker": self.speaker_loss(out["speaker"], batch),
        }
