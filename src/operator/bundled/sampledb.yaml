apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sampledbs.db.example.com
spec:
  group: db.example.com
  scope: Namespaced
  names:
    kind: SampleDB
    plural: sampledbs
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Phase, type: string, jsonPath: .status.phase}
    - {name: Backups, type: string, jsonPath: .spec.backupSchedule}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            properties:
              image: {type: string, default: "sampledb:1"}
              storage: {type: string, default: 1Gi}
              backupSchedule: {type: string, default: "0 * * * *"}
          status:
            type: object
            properties:
              phase: {type: string}
---
apiVersion: db.example.com/v1
kind: SampleDB
metadata:
  name: orders
spec:
  storage: 2Gi
  backupSchedule: "*/10 * * * *"
