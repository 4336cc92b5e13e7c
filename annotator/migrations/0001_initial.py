import annotator.models.fields
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Corpus',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=64, unique=True)),
                ('options', models.JSONField(default=dict)),
                ('guidelines', models.JSONField(default=dict)),
                ('size', models.PositiveIntegerField(default=0)),
                ('last_sentence_id', models.BigIntegerField(default=0)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('triaged_revision', models.PositiveIntegerField(default=0)),
                ('deletions', models.PositiveIntegerField(default=0)),
                ('created', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Worker',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField(unique=True)),
                ('seen', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='ApiToken',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='api_tokens', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Link',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=16)),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('role', models.CharField(default='', max_length=16)),
                ('expires', models.DateTimeField()),
                ('corpus', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to='annotator.corpus')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Sentence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('name', models.TextField()),
                ('tweet_id', models.TextField(null=True)),
                ('fingerprint', models.BigIntegerField(null=True)),
                ('document', models.TextField()),
                ('text', models.TextField()),
                ('tokens', annotator.models.fields.PackedField()),
                ('offsets', annotator.models.fields.PackedField()),
                ('meta', annotator.models.fields.PackedField()),
                ('imported', annotator.models.fields.PackedField(null=True)),
                ('syntax', annotator.models.fields.PackedField(null=True)),
                ('format', models.CharField(max_length=16)),
                ('original', models.TextField()),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='annotator.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='Item',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('layer', models.CharField(max_length=16)),
                ('purpose', models.CharField(default='queue', max_length=16)),
                ('reason', models.CharField(max_length=16)),
                ('options', annotator.models.fields.PackedField(default=list)),
                ('whole', models.BooleanField(default=False)),
                ('state', models.CharField(default='open', max_length=16)),
                ('rank', models.FloatField(db_default=0)),
                ('held_until', models.DateTimeField(null=True)),
                ('suggestion', annotator.models.fields.PackedField(null=True)),
                ('confidence', models.FloatField(null=True)),
                ('votes', models.SmallIntegerField(null=True)),
                ('answer', annotator.models.fields.PackedField(null=True)),
                ('origin', models.CharField(db_default='', max_length=16)),
                ('reopened', models.BooleanField(db_default=False)),
                ('version', models.BigIntegerField(db_default=0)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='annotator.corpus')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='annotator.sentence')),
            ],
        ),
        migrations.CreateModel(
            name='Instance',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('layer', models.CharField(max_length=16)),
                ('tokens', annotator.models.fields.TokensField()),
                ('decision', models.BooleanField(null=True)),
                ('origin', models.CharField(max_length=16)),
                ('tag', models.TextField()),
                ('normal', models.TextField(null=True)),
                ('probability', models.FloatField(null=True)),
                ('item_id', models.BigIntegerField(null=True)),
                ('phrase', models.TextField()),
                ('rule', models.SmallIntegerField(null=True)),
                ('matched', models.BooleanField()),
                ('by_rule', models.BooleanField(null=True)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='annotator.corpus')),
                ('sentence', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='annotator.sentence')),
            ],
        ),
        migrations.CreateModel(
            name='Source',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('kind', models.CharField(max_length=16)),
                ('digest', models.CharField(max_length=64)),
                ('ready', models.BooleanField(default=False)),
                ('leaving', models.BooleanField(default=False)),
                ('size', models.PositiveIntegerField(default=0)),
                ('particle_pairs', annotator.models.fields.PackedField(default=dict)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='annotator.corpus')),
            ],
        ),
        migrations.AddField(
            model_name='sentence',
            name='source',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='annotator.source'),
        ),
        migrations.CreateModel(
            name='Tally',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('topic', models.CharField(max_length=16)),
                ('key', annotator.models.fields.PackedField()),
                ('count', models.BigIntegerField()),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='annotator.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='Candidate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('phrase', models.TextField()),
                ('separable', models.BooleanField(null=True)),
                ('retired', models.BooleanField(default=False)),
                ('from_labels', models.BooleanField(db_default=False)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='candidates', to='annotator.corpus')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('corpus', 'phrase'), name='candidate_once')],
            },
        ),
        migrations.CreateModel(
            name='Draw',
            fields=[
                ('item', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='annotator.item')),
                ('layer', models.CharField(max_length=16)),
                ('stratum', annotator.models.fields.PackedField()),
                ('moment', annotator.models.fields.PackedField()),
                ('inclusion_probability', models.FloatField()),
                ('marked', annotator.models.fields.PackedField()),
                ('rule', models.SmallIntegerField(null=True)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='annotator.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.TextField()),
                ('task', models.TextField()),
                ('arguments', models.JSONField(default=dict)),
                ('lane', models.CharField(max_length=64, null=True)),
                ('state', models.CharField(db_index=True, default='queued', max_length=16)),
                ('attempt', models.PositiveIntegerField(default=0)),
                ('failures', models.PositiveIntegerField(default=0)),
                ('owner', models.TextField(default='')),
                ('lease_until', models.DateTimeField(null=True)),
                ('progress', models.FloatField(default=0)),
                ('message', models.TextField(default='')),
                ('result', models.JSONField(null=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('finished', models.DateTimeField(null=True)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='annotator.corpus')),
                ('parent', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='parts', to='annotator.job')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(condition=models.Q(('state', 'running')), fields=('corpus', 'lane'), name='one_a_lane')],
            },
        ),
        migrations.CreateModel(
            name='Label',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(unique=True)),
                ('kind', models.CharField(default='answer', max_length=16)),
                ('spans', annotator.models.fields.PackedField(default=list)),
                ('suggestion', annotator.models.fields.PackedField(null=True)),
                ('comment', models.TextField(default='')),
                ('seconds', models.FloatField(null=True)),
                ('batch', models.UUIDField(null=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='labels', to='annotator.item')),
                ('undoes', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='undone_by', to='annotator.label')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('batch__isnull', False)), fields=['batch'], name='label_batch')],
            },
        ),
        migrations.CreateModel(
            name='Lease',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(default='held', max_length=16)),
                ('expires', models.DateTimeField()),
                ('suggestion', annotator.models.fields.PackedField(null=True)),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='annotator.item')),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'indexes': [models.Index(fields=['user', 'state'], name='lease_holder')],
                'constraints': [models.UniqueConstraint(fields=('item', 'user'), name='lease_once')],
            },
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('annotator', 'Annotator'), ('reviewer', 'Reviewer'), ('admin', 'Admin')], max_length=16)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='annotator.corpus')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('corpus', 'user'), name='member_once')],
            },
        ),
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=64)),
                ('job_id', models.BigIntegerField()),
                ('digest', models.CharField(max_length=64)),
                ('standoff_digest', models.CharField(max_length=64)),
                ('card', annotator.models.fields.PackedField()),
                ('files', annotator.models.fields.PackedField()),
                ('placement', annotator.models.fields.PackedField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='releases', to='annotator.corpus')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('corpus', 'name'), name='release_once')],
            },
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(fields=['corpus', 'layer', 'purpose', 'state', 'rank', 'id'], name='item_order'),
        ),
        migrations.AddIndex(
            model_name='instance',
            index=models.Index(fields=['corpus', 'layer', 'phrase'], name='instance_phrase'),
        ),
        migrations.AddConstraint(
            model_name='instance',
            constraint=models.UniqueConstraint(fields=('sentence', 'layer', 'tokens'), name='instance_once'),
        ),
        migrations.AddConstraint(
            model_name='source',
            constraint=models.UniqueConstraint(fields=('corpus', 'digest'), name='source_once'),
        ),
        migrations.AddIndex(
            model_name='sentence',
            index=models.Index(fields=['corpus', 'position'], name='sentence_order'),
        ),
        migrations.AddIndex(
            model_name='sentence',
            index=models.Index(condition=models.Q(('fingerprint__isnull', False)), fields=['fingerprint', 'corpus'], name='sentence_twins'),
        ),
        migrations.AddConstraint(
            model_name='sentence',
            constraint=models.UniqueConstraint(condition=models.Q(('tweet_id__isnull', False)), fields=('tweet_id', 'corpus'), name='tweet_once'),
        ),
        migrations.AddConstraint(
            model_name='tally',
            constraint=models.UniqueConstraint(fields=('corpus', 'topic', 'key'), name='tally_once'),
        ),
        migrations.AddIndex(
            model_name='draw',
            index=models.Index(fields=['corpus', 'layer', 'item'], name='draw_order'),
        ),
    ]
