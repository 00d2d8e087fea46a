from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("imports", "0006_proposals_become_statements")]

    operations = [
        migrations.RemoveConstraint(model_name="probe", name="one_probe_a_key"),
        migrations.RenameModel(old_name="Probe", new_name="LookupKey"),
        migrations.RenameField(model_name="lookupkey", old_name="probe", new_name="key"),
        migrations.AddConstraint(
            model_name="lookupkey",
            constraint=models.UniqueConstraint(fields=("key", "key_number"), name="one_lookup_key_a_spelling"),
        ),
        migrations.AlterField(
            model_name="source",
            name="authority",
            field=models.PositiveSmallIntegerField(
                default=2,
                help_text="1 to 5. Where sources differ about a blank, the highest fills it.",
                validators=[MinValueValidator(1), MaxValueValidator(5)],
            ),
        ),
    ]
