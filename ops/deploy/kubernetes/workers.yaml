# A pool for each queue. pod.yaml adds what all processes share, and scalers.yaml sets the replicas.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: postroom-ingestion
  labels: &labels {app.kubernetes.io/name: postroom, app.kubernetes.io/component: ingestion}
spec:
  selector: {matchLabels: *labels}
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: postroom
          args: [worker, ingestion]
          resources: {requests: {cpu: 250m, memory: 384Mi}, limits: {memory: 2Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: postroom-validation
  labels: &labels {app.kubernetes.io/name: postroom, app.kubernetes.io/component: validation}
spec:
  selector: {matchLabels: *labels}
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: postroom
          args: [worker, validation]
          resources: {requests: {cpu: 1, memory: 1Gi}, limits: {memory: 4Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: postroom-classification
  labels: &labels {app.kubernetes.io/name: postroom, app.kubernetes.io/component: classification}
spec:
  selector: {matchLabels: *labels}
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: postroom
          args: [worker, classification]
          resources: {requests: {cpu: 500m, memory: 768Mi}, limits: {memory: 2Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: postroom-extraction
  labels: &labels {app.kubernetes.io/name: postroom, app.kubernetes.io/component: extraction}
spec:
  selector: {matchLabels: *labels}
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: postroom
          args: [worker, extraction]
          resources: {requests: {cpu: 500m, memory: 768Mi}, limits: {memory: 2Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: postroom-delivery
  labels: &labels {app.kubernetes.io/name: postroom, app.kubernetes.io/component: delivery}
spec:
  selector: {matchLabels: *labels}
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: postroom
          args: [worker, delivery]
          resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 1Gi}}
