"""Attempts' metrics, and the final rankings of challenges."""

from typing import Any

import django.db.models.deletion
import msgspec
from django.db import migrations, models

LARGE_COLUMNS: "dict[str, models.BinaryField[Any, Any]]" = {
    "work": models.BinaryField(),
    "upload": models.BinaryField(null=True),
    "result": models.BinaryField(null=True),
}


class _Metric(msgspec.Struct):
    value: float


class _Result(msgspec.Struct):
    metric: _Metric | None = None


def _fill_in(apps: Any, _: object) -> None:
    """Copy the metrics out of the results, and have the next start find out which exercises are challenges."""
    for name in ("Attempt", "SpareResult"):
        rows = apps.get_model("store", name).objects
        results = rows.exclude(result=None).values_list("pk", "result").iterator(50)
        metrics = {key: found for key, result in results if (found := msgspec.json.decode(result, type=_Result).metric)}
        for key, metric in metrics.items():
            rows.filter(pk=key).update(metric=float(f"{metric.value:.3g}"))
    apps.get_model("store", "BlankResult").objects.update(exercise_digest="")


class Migration(migrations.Migration):
    dependencies = [
        ("store", "0002_marking"),
    ]

    operations = [
        migrations.AddField(model_name="attempt", name="metric", field=models.FloatField(null=True)),
        migrations.AddField(model_name="spareresult", name="metric", field=models.FloatField(null=True)),
        # As in the last migration, this makes SQLite put the large columns last.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                *(migrations.RemoveField("attempt", name) for name in LARGE_COLUMNS),
                *(migrations.AddField("attempt", name, field) for name, field in LARGE_COLUMNS.items()),
            ]
        ),
        migrations.RemoveConstraint(model_name="attempt", name="one_attempt_a_number"),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(
                fields=("person", "assignment", "exercise", "number"), name="one_attempt_a_number"
            ),
        ),
        migrations.CreateModel(
            name="FinalRanking",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("assignment", models.TextField()),
                ("exercise", models.TextField()),
                ("draw", models.PositiveIntegerField(default=0)),
                ("exercise_digest", models.TextField(default="")),
                ("pars", models.JSONField(default=dict)),
                ("published", models.DateTimeField(null=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("assignment", "exercise"), name="one_final_ranking")],
            },
        ),
        migrations.CreateModel(
            name="FinalResult",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("metric", models.FloatField(null=True)),
                ("failure", models.TextField(default="")),
                ("is_fault", models.BooleanField(default=False)),
                (
                    "attempt",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="store.attempt"
                    ),
                ),
                (
                    "ranking",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="results", to="store.finalranking"
                    ),
                ),
            ],
        ),
        migrations.RunPython(_fill_in, migrations.RunPython.noop),
    ]
