"""Moderated t and F tests (Smyth 2004), as limma's eBayes and topTable give them.

The genes' variances are taken to come from one scaled inverse chi-square distribution, which is fitted by the
moments of their logs. Each gene's variance is then drawn towards that prior.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from analysis.dataset import Floats, Positions
from analysis.statistics.linear import Fit, Model, fit_genes


@dataclass(frozen=True, eq=False)
class Moderated:
    model: Model
    fit: Fit
    t: Floats  # genes × terms
    variance: Floats
    df: Floats  # residual and prior together

    @property
    def notes(self) -> list[str]:
        if 2 * np.count_nonzero(self.fit.variance == 0) <= np.count_nonzero(self.fit.df):
            return []
        return [
            "Over half of the genes do not vary at all, which makes the moderated test unreliable. "
            "Leave them out with the level step."
        ]

    def t_test(self, term: int) -> tuple[Floats, Floats]:
        """t and its two-sided p."""
        t = self.t[:, term]
        return t, 2 * special.stdtr(np.minimum(self.df, self.fit.df.sum()), -abs(t))

    def f_test(self, terms: Positions) -> tuple[Floats, Floats]:
        """F and p for the terms together. As in limma, their correlation is that of the whole design."""
        if len(terms) == 1:
            t, p = self.t_test(terms[0])
            return t**2, p
        centered = self.model.centered_terms
        covariance = np.linalg.inv(centered.T @ centered)[np.ix_(terms, terms)]
        spreads = np.sqrt(np.diag(covariance))
        sizes, axes = np.linalg.eigh(covariance / np.outer(spreads, spreads))
        kept = sizes > 1e-8 * sizes[-1]
        f, rank = ((self.t[:, terms] @ axes[:, kept]) ** 2 / sizes[kept]).mean(axis=1), kept.sum()
        return f, _f_tail(f, rank, self.df)

    def exact_f_test(self, terms: Positions, values: Floats) -> tuple[Floats, Floats]:
        """From the fit without the terms, for unweighted values. It differs only where cells are missing."""
        reduced = fit_genes(values, Model(np.delete(self.model.terms, terms, axis=1), self.model.blocks))
        gain = np.nan_to_num(reduced.variance * reduced.df) - np.nan_to_num(self.fit.variance * self.fit.df)
        with np.errstate(divide="ignore", invalid="ignore"):
            f = np.maximum(gain, 0) / (reduced.df - self.fit.df) / self.variance
        f[np.isnan(self.t[:, terms]).any(axis=1)] = np.nan
        return f, _f_tail(f, reduced.df - self.fit.df, self.df)


def _f_tail(f: Floats, tested_df: Floats, df: Floats) -> Floats:
    return special.chdtrc(tested_df, tested_df * f) if np.isinf(df).any() else special.fdtrc(tested_df, df, f)


def moderate(fit: Fit, model: Model) -> Moderated:
    """Without any replicates, every t is NaN."""
    replicated = fit.df > 0
    prior, prior_df = _prior(fit.variance[replicated], fit.df[replicated])
    with np.errstate(divide="ignore", invalid="ignore"):
        own_share = fit.df / (fit.df + prior_df)
        variance = own_share * np.nan_to_num(fit.variance) + (1 - own_share) * prior
        t = fit.coefficients / fit.errors / np.sqrt(variance)[:, None]
    return Moderated(model, fit, np.where(np.isfinite(t), t, np.nan), variance, fit.df + prior_df)


def _prior(variances: Floats, df: Floats) -> tuple[float, float]:
    """The prior's variance, and how many degrees of freedom it is worth."""
    if len(variances) < 2:
        return 0.0, 0.0
    variances = np.maximum(variances, 1e-5 * (np.median(variances) or 1))
    halves, kinds = np.unique(df / 2, return_inverse=True)
    logs = np.log(variances) - (special.digamma(halves) - np.log(halves))[kinds]
    excess = logs.var(ddof=1) - special.polygamma(1, halves)[kinds].mean()
    if excess <= 0:
        return variances.mean(), np.inf
    half = _inverse_trigamma(excess)
    return np.exp(logs.mean() + special.digamma(half) - np.log(half)), 2 * half


def _inverse_trigamma(value: float) -> float:
    """By Newton's steps on 1 / trigamma, which is nearly a straight line."""
    root = 0.5 + 1 / value
    for _ in range(50):
        trigamma = special.polygamma(1, root)
        step = trigamma * (1 - trigamma / value) / special.polygamma(2, root)
        root += step
        if abs(step) < 1e-10 * root:
            break
    return root
