# Each query counts the jobs that run or have been offered to the pool. Those that wait for a retry, a full lane or the
# end of an outage are not on offer, and more pods would not help them. Redis is no guide: one message holds many jobs.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: postroom-database
spec:
  secretTargetRef: [{parameter: connection, name: postroom, key: DATABASE_URL}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: postroom-ingestion
spec:
  scaleTargetRef: {name: postroom-ingestion}
  minReplicaCount: 1
  maxReplicaCount: 4
  triggers:
    - type: postgresql
      authenticationRef: {name: postroom-database}
      metadata:
        targetQueryValue: "200"
        query: >-
          SELECT count(*) FROM jobs
          WHERE stage = 'ingestion' AND (state = 'running' OR state = 'queued' AND published_at IS NOT NULL)
          AND NOT EXISTS (SELECT FROM queues WHERE stage = 'ingestion' AND paused)
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: postroom-validation
spec:
  scaleTargetRef: {name: postroom-validation}
  minReplicaCount: 1
  maxReplicaCount: 8
  triggers:
    - type: postgresql
      authenticationRef: {name: postroom-database}
      metadata:
        targetQueryValue: "50"
        query: >-
          SELECT count(*) FROM jobs
          WHERE stage = 'validation' AND (state = 'running' OR state = 'queued' AND published_at IS NOT NULL)
          AND NOT EXISTS (SELECT FROM queues WHERE stage = 'validation' AND paused)
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: postroom-classification
spec:
  scaleTargetRef: {name: postroom-classification}
  minReplicaCount: 1
  maxReplicaCount: 8
  triggers:
    - type: postgresql
      authenticationRef: {name: postroom-database}
      metadata:
        targetQueryValue: "50"
        query: >-
          SELECT count(*) FROM jobs
          WHERE stage = 'classification' AND (state = 'running' OR state = 'queued' AND published_at IS NOT NULL)
          AND NOT EXISTS (SELECT FROM queues WHERE stage = 'classification' AND paused)
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: postroom-extraction
spec:
  scaleTargetRef: {name: postroom-extraction}
  minReplicaCount: 1
  maxReplicaCount: 8
  triggers:
    - type: postgresql
      authenticationRef: {name: postroom-database}
      metadata:
        targetQueryValue: "50"
        query: >-
          SELECT count(*) FROM jobs
          WHERE stage = 'extraction' AND (state = 'running' OR state = 'queued' AND published_at IS NOT NULL)
          AND NOT EXISTS (SELECT FROM queues WHERE stage = 'extraction' AND paused)
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: postroom-delivery
spec:
  scaleTargetRef: {name: postroom-delivery}
  minReplicaCount: 1
  maxReplicaCount: 4
  triggers:
    - type: postgresql
      authenticationRef: {name: postroom-database}
      metadata:
        targetQueryValue: "100"
        query: >-
          SELECT count(*) FROM jobs
          WHERE stage = 'delivery' AND (state = 'running' OR state = 'queued' AND published_at IS NOT NULL)
          AND NOT EXISTS (SELECT FROM queues WHERE stage = 'delivery' AND paused)
