#include "fit.h"

#include <math.h>
#include <string.h>

#define MAX_STEPS 100
#define MAX_HALVINGS 30
#define MAX_PROBES 30

/* Twice the log-likelihood left to gain: 0.001 standard errors, squared. */
#define CLOSE_ENOUGH 1e-6

/* The end of an interval is found to this share of its reach. */
#define REACH_TOLERANCE 0.03

static HllFit
evaluate(const HllModel *model, const double size[HLL_PARTS])
{
	HllFit fit = {0};

	memcpy(fit.size, size, sizeof(fit.size));
	model->evaluate(model->evidence, &fit);
	return fit;
}

/*
 * Newton's step in the parts that are not held, by Gaussian elimination.
 * Pivots are forced positive, so it leads uphill even where the surface is
 * flat or not concave.
 */
static void
solve(const HllFit *fit, const bool held[HLL_PARTS], double step[HLL_PARTS])
{
	double matrix[HLL_PARTS][HLL_PARTS];

	memcpy(matrix, fit->curvature, sizeof(matrix));
	memcpy(step, fit->slope, sizeof(fit->slope));
	for (int i = 0; i < HLL_PARTS; i++)
	{
		double least = 1e-10 * fabs(fit->curvature[i][i]) + 1e-100;

		matrix[i][i] = held[i] ? INFINITY : fmax(fabs(matrix[i][i]), least);
		for (int row = i + 1; row < HLL_PARTS; row++)
		{
			double factor = matrix[i][row] / matrix[i][i];

			for (int column = row; column < HLL_PARTS; column++)
				matrix[row][column] -= factor * matrix[i][column];
			step[row] -= factor * step[i];
		}
	}
	for (int i = HLL_PARTS - 1; i >= 0; i--)
	{
		for (int column = i + 1; column < HLL_PARTS; column++)
			step[i] -= matrix[i][column] * step[column];
		step[i] /= matrix[i][i];
	}
}

/* The same, also holding each part that is at 0 and would go below. */
static void
choose_step(const HllFit *fit, const bool fixed[HLL_PARTS],
			double step[HLL_PARTS])
{
	bool held[HLL_PARTS];
	bool again = true;

	for (int i = 0; i < HLL_PARTS; i++)
		held[i] = fixed[i] || (fit->size[i] == 0 && fit->slope[i] <= 0);
	while (again)
	{
		solve(fit, held, step);
		again = false;
		for (int i = 0; i < HLL_PARTS; i++)
			if (!held[i] && fit->size[i] == 0 && step[i] < 0)
				held[i] = again = true;
	}
}

/* Takes as much of a step as is an improvement. False if none is. */
static bool
advance(const HllModel *model, HllFit *fit, const double step[HLL_PARTS])
{
	double room[HLL_PARTS];
	double length = 1;

	for (int i = 0; i < HLL_PARTS; i++)
	{
		room[i] = step[i] < 0 ? fit->size[i] / -step[i] : INFINITY;
		length = fmin(length, room[i]);
	}
	for (int halvings = 0; halvings < MAX_HALVINGS; halvings++, length /= 2)
	{
		double size[HLL_PARTS];

		for (int i = 0; i < HLL_PARTS; i++)
			size[i] = length < room[i] ? fit->size[i] + length * step[i] : 0;

		HllFit next = evaluate(model, size);

		if (next.value >= fit->value)
		{
			*fit = next;
			return true;
		}
	}
	return false;
}

static HllFit
climb(const HllModel *model, const double start[HLL_PARTS],
	  const bool fixed[HLL_PARTS])
{
	HllFit fit = evaluate(model, start);

	for (int steps = 0; steps < MAX_STEPS && isfinite(fit.value); steps++)
	{
		double step[HLL_PARTS];
		double gain = 0;

		choose_step(&fit, fixed, step);
		for (int i = 0; i < HLL_PARTS; i++)
			gain += fit.slope[i] * step[i];
		if (gain < CLOSE_ENOUGH || !advance(model, &fit, step))
			break;
	}
	return fit;
}

HllFit
hll_fit(const HllModel *model)
{
	bool fixed[HLL_PARTS];

	for (int i = 0; i < HLL_PARTS; i++)
		fixed[i] = model->start[i] == 0;
	return climb(model, model->start, fixed);
}

/*
 * The variance of a part, judged by how much likelihood is lost when it moves
 * by `shift` and the others adapt. Its real size is fixed, so the variance that
 * a Poisson count would show in the same test comes off.
 */
static double
profile_variance(const HllModel *model, const HllFit *best, int part,
				 double shift)
{
	double size = best->size[part];
	double common_shift = part == HLL_COMMON ? shift : -shift;
	double start[HLL_PARTS];
	bool fixed[HLL_PARTS] = {false};

	/* Start where both sets keep their sizes, if there is room. */
	for (int i = 0; i < HLL_PARTS; i++)
		start[i] = fmax(best->size[i] +
							(i == HLL_COMMON ? common_shift : -common_shift),
						best->size[i] / 2);
	start[part] = size + shift;
	fixed[part] = true;

	double loss = best->value - climb(model, start, fixed).value;
	double poisson_loss = size > 0 ? shift - size * log1p(shift / size) : shift;

	if (loss <= 0)
		return INFINITY;
	return fmax(shift * shift / 2 * (1 / loss - 1 / poisson_loss), 0);
}

/*
 * Looks for the distance that is `deviations` standard errors by its own
 * variance. Near a parabola the second guess is right; bisection does the rest.
 */
double
hll_fit_reach(const HllModel *model, const HllFit *best, int part,
			  double deviations, double limit)
{
	double inside = 0;
	double outside = fabs(limit);
	double distance =
		fmin(deviations / sqrt(best->curvature[part][part]), outside);
	bool is_bracketed = false;

	for (int probes = 0; probes < MAX_PROBES; probes++)
	{
		if (outside - inside < REACH_TOLERANCE * (outside + 1))
			break;

		double reach =
			deviations * sqrt(profile_variance(model, best, part,
											   copysign(distance, limit)));

		if (fabs(reach - distance) <= REACH_TOLERANCE * distance)
			return fmin(reach, outside);
		if (reach > distance)
			inside = distance;
		else
		{
			outside = distance;
			is_bracketed = true;
		}
		if (reach > inside && reach < outside)
			distance = reach;
		else
			distance = is_bracketed ? (inside + outside) / 2 : outside;
	}
	return outside;
}
