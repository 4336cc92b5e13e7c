import annotator.models.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotator', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Report',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('layer', models.CharField(max_length=16)),
                ('kind', models.CharField(max_length=16)),
                ('content', annotator.models.fields.PackedField()),
                ('updated', models.DateTimeField(auto_now=True)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='annotator.corpus')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('corpus', 'layer', 'kind'), name='report_once')],
            },
        ),
        migrations.CreateModel(
            name='Route',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('layer', models.CharField(max_length=16)),
                ('active', models.BooleanField(default=True)),
                ('answered', models.BigIntegerField(default=0)),
                ('updated', models.DateTimeField(default=django.utils.timezone.now)),
                ('seconds', models.FloatField(default=0)),
                ('digest', models.CharField(default='', max_length=128)),
                ('history', annotator.models.fields.PackedField(default=list)),
                ('looks', annotator.models.fields.PackedField(default=list)),
                ('looked_at', models.BigIntegerField(default=0)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='annotator.corpus')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('corpus', 'layer'), name='route_once')],
            },
        ),
        migrations.CreateModel(
            name='Schedule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('layer', models.CharField(max_length=16)),
                ('decisions', models.BigIntegerField(default=0)),
                ('conventions', annotator.models.fields.PackedField(null=True)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='annotator.corpus')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('corpus', 'layer'), name='schedule_once')],
            },
        ),
        migrations.CreateModel(
            name='Version',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('layer', models.CharField(max_length=16)),
                ('number', models.PositiveIntegerField()),
                ('detector', models.CharField(max_length=32)),
                ('folder_name', models.CharField(max_length=64)),
                ('live', models.BooleanField(default=False)),
                ('verdict', models.TextField()),
                ('data', annotator.models.fields.PackedField()),
                ('settings', annotator.models.fields.PackedField()),
                ('digest', models.CharField(max_length=64)),
                ('score', annotator.models.fields.PackedField(null=True)),
                ('errors', annotator.models.fields.PackedField(default=list)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='annotator.corpus')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('corpus', 'layer', 'number'), name='version_once'), models.UniqueConstraint(condition=models.Q(('live', True)), fields=('corpus', 'layer'), name='one_live')],
            },
        ),
    ]
