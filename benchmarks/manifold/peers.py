"""The same GP-LVM in other libraries.

Each trainer takes Y for some shapes, and returns for each the latent points followed by log alpha,
log beta and log sigma^2. Libraries are imported on use, so only those that race need be installed.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

Array = NDArray[np.float64]
NOISE_FLOOR = 1e-6
STOP = {"ftol": 1e-6, "maxiter": 1000}


def pack(model: dict[str, Any]) -> Array:
    logs = np.log([model["alpha"], model["beta"], model["sigma"] ** 2])
    return np.concatenate([np.ravel(model["latent"]), logs])


def components(data: Array) -> Array:
    start: Array = np.linalg.svd(data, full_matrices=False)[0][:, :2] * np.sqrt(len(data))
    return start


def numpy_generator(model: dict[str, Any], frames: int) -> Callable[[], Any]:
    """Posed splines along the keys' path, with everything that can be prepared left untimed."""
    latent, poses = np.array(model["latent"]), np.array(model["poses"]).view(complex)
    kernel = model["alpha"] * np.exp(-0.5 * model["beta"] * cdist(latent, latent, "sqeuclidean"))
    weights = np.linalg.solve(kernel + model["sigma"] ** 2 * np.eye(len(latent)), model["data"])
    weights *= model["alpha"] * model["deviation"]
    mean = np.array(model["mean"])
    place = np.arange(frames) * (len(latent) - 1) / frames
    path = np.stack([np.interp(place, np.arange(len(latent)), axis) for axis in latent.T], 1)
    axes, translations = poses[place.astype(int)].T[:, :, None]

    def generate() -> Any:
        near = cdist(path, latent, "sqeuclidean")
        near *= -0.5 * model["beta"]
        shapes = np.exp(near, out=near) @ weights
        shapes += mean
        posed = shapes.view(complex)
        posed *= axes
        posed += translations
        return posed

    return generate


def train_numpy(shapes: Array, baseline: Any, _device: str) -> list[Array]:
    return [baseline.train(data).x for data in shapes]


def train_gpy(shapes: Array, _baseline: Any, _device: str) -> list[Array]:
    """GPy's own model, which has the prior on the latent points alone."""
    import GPy

    results = []
    for data in shapes:
        model = GPy.models.GPLVM(data, 2, X=components(data), kernel=GPy.kern.RBF(2))
        model.X.set_prior(GPy.priors.Gaussian(0, 1), warning=False)
        model.likelihood.variance = 0.1
        model.optimize("lbfgsb", max_iters=1000, bfgs_factor=STOP["ftol"] / np.finfo(float).eps)
        kernel = model.kern
        scales = [kernel.variance[0], kernel.lengthscale[0] ** -2, model.likelihood.variance[0]]
        results.append(np.concatenate([np.ravel(model.X), np.log(scales)]))
    return results


def descend(objective: Callable[[Array], tuple[float, Array]], latent: Array) -> Array:
    start = np.concatenate([latent.ravel(), [0, 0, np.log(0.1)]])
    bounds = [(None, None)] * (len(start) - 1) + [(np.log(NOISE_FLOOR), None)]
    found = minimize(objective, start, method="L-BFGS-B", jac=True, bounds=bounds, options=STOP)
    return np.asarray(found.x)


def train_gpytorch(shapes: Array, _baseline: Any, device: str) -> list[Array]:
    """GPyTorch's kernel and exact Cholesky path, with one factorisation for all the columns."""
    import gpytorch
    import torch

    kernel = gpytorch.kernels.RBFKernel().double().to(device)
    kernel.lengthscale = 1
    kernel.requires_grad_(False)

    def objective(data: Any, packed: Array) -> tuple[float, Array]:
        theta = torch.tensor(packed, device=device, requires_grad=True)
        alpha, beta, noise = theta[-3:].exp()
        covariance = kernel(theta[:-3].view(-1, 2) * beta.sqrt()).evaluate_kernel() * alpha
        with gpytorch.settings.fast_computations(False, False, False):
            fit, log_det = covariance.add_diagonal(noise).inv_quad_logdet(data, logdet=True)
        value = (data.shape[1] * log_det + fit + theta[:-1].square().sum()) / 2
        return value.item(), torch.autograd.grad(value, theta)[0].cpu().numpy()

    return [
        descend(partial(objective, torch.tensor(data, device=device)), components(data))
        for data in shapes
    ]


def torch_objective(data: Any, theta: Any) -> tuple[Any, Any]:
    """Values and hand-derived gradients for a batch, with no autograd and no waiting."""
    import torch

    count, keys, columns = data.shape
    latent = theta[:, :-3].reshape(count, keys, 2)
    alpha, beta, noise = theta[:, -3:].exp().T[:, :, None, None]
    norms = latent.square().sum(2, keepdim=True)
    exponent = torch.baddbmm(norms + norms.mT, latent, latent.mT, alpha=-2).mul_(-0.5 * beta)
    kernel = exponent.exp().mul_(alpha)
    identity = torch.eye(keys, dtype=data.dtype, device=data.device)
    factor, failed = torch.linalg.cholesky_ex(torch.addcmul(kernel, noise, identity))
    whitening = torch.linalg.solve_triangular(factor, identity, upper=False)
    inverse = whitening.mT @ whitening
    solved = inverse @ data
    value = columns * factor.diagonal(0, 1, 2).log().sum(1) + (data * solved).sum((1, 2)) / 2
    value += theta[:, :-1].square().sum(1) / 2
    pull = torch.baddbmm(inverse, solved, solved.mT, beta=columns / 2, alpha=-0.5)
    by_noise = noise.flatten() * pull.diagonal(0, 1, 2).sum(1)
    pull *= kernel
    totals = pull.sum(2, keepdim=True)
    by_latent = latent + 2 * beta * (pull @ latent - totals * latent)
    by_alpha = totals.sum((1, 2)) + theta[:, -3]
    by_beta = (pull * exponent).sum((1, 2)) + theta[:, -2]
    gradient = torch.cat([by_latent.flatten(1), torch.stack([by_alpha, by_beta, by_noise], 1)], 1)
    return value.masked_fill(failed != 0, 1e12), gradient.nan_to_num()


def torch_components(data: Any) -> Any:
    import torch

    if data.shape[1] <= data.shape[2]:
        axes = torch.linalg.eigh(data @ data.mT)[1][:, :, -2:]
    else:
        axes = data @ torch.linalg.eigh(data.mT @ data)[1][:, :, -2:]
    return axes / axes.square().mean(1, keepdim=True).sqrt()


def train_torch(shapes: Array, _baseline: Any, device: str) -> list[Array]:
    import torch

    def objective(data: Any, packed: Array) -> tuple[float, Array]:
        value, gradient = torch_objective(data, torch.tensor(packed, device=device)[None])
        return value.item(), gradient[0].cpu().numpy()

    return [
        descend(partial(objective, data), torch_components(data)[0].cpu().numpy())
        for data in torch.tensor(shapes, device=device)[:, None]
    ]


def train_torch_batch(shapes: Array, _baseline: Any, device: str, graph: bool) -> list[Array]:
    """L-BFGS on all the shapes in step, each with its own history and step length.

    It stops as Rotofold does, when ten steps gain less than 1e-4 for each element.
    """
    import torch

    memory, data = 8, torch.tensor(shapes, device=device)
    logs = data.new_tensor([0, 0, np.log(0.1)]).expand(len(data), 3)
    theta = torch.cat([torch_components(data).flatten(1), logs], 1)
    value, gradient = torch_objective(data, theta)
    steps, changes = (theta.new_zeros(memory, *theta.shape) for _ in range(2))
    gain, length = 1 / gradient.norm(dim=1, keepdim=True), torch.ones_like(value)[:, None]
    dot = partial(torch.linalg.vecdot, dim=1)

    def advance() -> None:
        direction, shares = -gradient, []
        for step, change in zip(steps, changes, strict=True):
            shares.append(dot(step, direction)[:, None])
            direction = torch.addcmul(direction, shares[-1], change, value=-1)
        direction = gain * direction
        for i in reversed(range(memory)):
            share = shares[i] - dot(changes[i], direction)[:, None]
            direction = torch.addcmul(direction, share, steps[i])
        trial = torch.addcmul(theta, length, direction)
        trial[:, -1].clamp_(min=np.log(NOISE_FLOOR))
        trial_value, trial_gradient = torch_objective(data, trial)
        step, change = trial - theta, trial_gradient - gradient
        better, curvature = (trial_value < value)[:, None], dot(step, change)[:, None]
        useful = better & (curvature > 0)
        for history, newest in ((steps, step), (changes, change)):
            shifted = torch.cat([(newest * curvature.rsqrt())[None], history[:-1]])
            history.copy_(torch.where(useful, shifted, history))
        gain.copy_(torch.where(useful, curvature / dot(change, change)[:, None], gain))
        length.copy_(torch.where(better, 1.0, 0.3 * length))
        theta.copy_(torch.where(better, trial, theta))
        gradient.copy_(torch.where(better, trial_gradient, gradient))
        value.copy_(torch.where(better[:, 0], trial_value, value))

    repeat = advance
    if graph:
        recording = torch.cuda.CUDAGraph()
        with torch.cuda.graph(recording):
            advance()
        repeat = recording.replay
    before = np.inf
    while before - (now := value.sum().item() / data.numel()) > 1e-4:
        before = now
        for _ in range(10):
            repeat()
    return list(theta.cpu().numpy())


TRAINERS: dict[str, Callable[[Array, Any, str], list[Array]]] = {
    "numpy": train_numpy,
    "gpy": train_gpy,
    "gpytorch": train_gpytorch,
    "torch": train_torch,
    "torch-batch": partial(train_torch_batch, graph=False),
    "torch-graph": partial(train_torch_batch, graph=True),
}
